import { ArrowDown } from "lucide-react";
import { navigate } from "wouter/use-browser-location";
import { useWorkspace } from "~/features/workspaces/workspace";
import { graphql, mutate } from "~/lib/graphql";
import { paths } from "~/lib/paths";
import { useUrlFilters } from "~/lib/useUrlFilters";
import { LinkButton } from "~/ui/Button";
import { ConfirmButton } from "~/ui/ConfirmButton";
import { Loaded } from "~/ui/Loaded";
import { preloadMarkdown } from "~/ui/markdown/Markdown";
import { Page } from "~/ui/Page";
import styles from "./Chat.module.css";
import { Composer } from "./Composer";
import { MessageList } from "./MessageList";
import { t } from "./messages";
import { hasLater, useChat } from "./useChat";

const Clear = graphql(`
  mutation ClearChat($workspaceId: ID!) {
    chatClear(input: { workspaceId: $workspaceId }) { userErrors { field message } }
  }
`);

preloadMarkdown();

export default function ChatPage() {
  const seq = useUrlFilters().text("seq");
  const anchor = seq && /^[1-9]\d{0,8}$/.test(seq) ? Number(seq) : undefined;
  return <Chat key={anchor} anchor={anchor} />;
}

function Chat({ anchor }: { anchor?: number }) {
  const { id, slug, viewerRole } = useWorkspace();
  const { showEarlier, showLater, ...live } = useChat(slug, anchor);
  const shown = live.data;
  const isBehind = shown && hasLater(shown);

  function showOwn(seq: number) {
    if (isBehind) navigate(paths.message(slug, seq));
    else requestAnimationFrame(() => scrollTo(0, document.documentElement.scrollHeight));
  }

  const actions = (
    <>
      {isBehind && (
        <LinkButton icon={ArrowDown} href={paths.message(slug, shown.lastSeq)}>
          {t.jumpToLatest}
        </LinkButton>
      )}
      {viewerRole === "ADMIN" && Boolean(shown?.messages.length) && (
        <ConfirmButton
          action={t.clear}
          question={t.clearQuestion}
          consequence={t.clearConsequence}
          onConfirm={() => mutate(Clear, { workspaceId: id })}
        />
      )}
    </>
  );

  return (
    <Page title={t.title} actions={actions}>
      <Loaded live={live}>
        {(stretch) => (
          <MessageList stretch={stretch} anchor={anchor} showEarlier={showEarlier} showLater={showLater} />
        )}
      </Loaded>
      <div className={styles.foot} data-composer>
        {viewerRole ? <Composer onPosted={showOwn} /> : <p className="faint">{t.readOnly}</p>}
      </div>
    </Page>
  );
}
