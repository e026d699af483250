import { useRef } from "react";
import { navigate } from "wouter/use-browser-location";
import { useSession } from "~/features/access/session";
import { graphql } from "~/lib/graphql";
import { useSubscription } from "~/lib/live";
import { paths } from "~/lib/paths";
import { printable } from "~/lib/text/printable";
import { t } from "./messages";

const Arrivals = graphql(`
  subscription Arrivals {
    inbox {
      issues { id workspaceId openedAt summary agent { name } }
      mentions { id workspaceId seq authorName preview }
    }
  }
`);

const MAX_AT_ONCE = 3;

/** Shows the browser's own notification for what arrives in the Inbox while the tab is not in use. */
export default function Notifier() {
  const { workspaces } = useSession();
  const known = useRef<Set<string>>(null);
  const slugOf = (workspaceId: string) => workspaces.find(({ id }) => id === workspaceId)?.slug ?? "";

  useSubscription(Arrivals, {}, ({ inbox: { issues, mentions } }) => {
    const entries = [
      ...mentions.map(({ id, workspaceId, seq, authorName, preview }) => ({
        tag: id,
        title: t.tagFrom(authorName),
        body: preview,
        path: paths.message(slugOf(workspaceId), seq),
      })),
      // A repeat keeps its `openedAt`, and a regression gets a new one.
      ...issues.map(({ id, workspaceId, openedAt, summary, agent }) => ({
        tag: `${id} ${openedAt}`,
        title: t.issueFrom(agent.name),
        body: summary,
        path: paths.issue(slugOf(workspaceId), id),
      })),
    ];
    const arrived = entries.filter(({ tag }) => known.current?.has(tag) === false);
    known.current = new Set(entries.map(({ tag }) => tag));
    if (document.hasFocus()) return;
    for (const { tag, title, body, path } of arrived.slice(0, MAX_AT_ONCE)) {
      // With one `tag`, several tabs show one notification.
      new Notification(title, { tag, body: printable(body), icon: "/favicon.svg" }).onclick = () => {
        focus();
        navigate(path);
      };
    }
  });
  return null;
}
