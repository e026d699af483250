import {
  AtSign,
  Bell,
  Bot,
  Braces,
  Building2,
  CircleAlert,
  FileText,
  Folder,
  Inbox,
  Keyboard,
  Languages,
  LogOut,
  type LucideIcon,
  SunMoon,
  UserRound,
} from "lucide-react";
import { useEffect, useState } from "react";
import { navigate } from "wouter/use-browser-location";
import { t } from "~/app/messages";
import { WORKSPACE_PLACES } from "~/app/shell/places";
import { signOut, useSession } from "~/features/access/session";
import type { Workspace } from "~/features/workspaces/workspace";
import { graphql, query } from "~/lib/graphql";
import { chooseLocale, LANGUAGES, LOCALES, locale } from "~/lib/i18n/locale";
import { useLiveQuery } from "~/lib/live";
import { restartIn } from "~/lib/organisation";
import { paths } from "~/lib/paths";
import { setTheme, THEMES } from "~/lib/theme";
import { t as ui } from "~/ui/messages";

export type Entry = { key: string; label: string; note?: string; icon: LucideIcon; run: () => unknown };

const Things = graphql(`
  query PaletteThings($slug: String!) {
    workspace(slug: $slug) { agents(retired: false) { handle name } }
    inbox { issues { id workspaceId summary agent { name } } }
  }
`);

const Reports = graphql(`
  query PaletteReports($slug: String!, $search: String!) {
    workspace(slug: $slug) { reports(first: 8, filter: { search: $search }) { nodes { id title agent { name } } } }
  }
`);

const TYPING_PAUSE_MS = 150;

function link(label: string, icon: LucideIcon, path: string, note?: string): Entry {
  return { key: `${path} ${label}`, label, note, icon, run: () => navigate(path) };
}

const action = (label: string, icon: LucideIcon, run: () => unknown, note?: string): Entry => ({
  key: `${note} ${label}`,
  label,
  note,
  icon,
  run,
});

/** Everywhere to go and everything to do that needs no search. */
export function useEntries(workspace: Workspace | undefined, onHelp: () => void): Entry[] {
  const { workspaces, organisations, organisation } = useSession();
  const things = useLiveQuery(Things, { slug: workspace?.slug ?? "" }, []).data;
  const slugOf = (workspaceId: string) => workspaces.find(({ id }) => id === workspaceId)?.slug ?? "";
  const here = workspace && [
    ...WORKSPACE_PLACES.map(({ label, icon, path }) =>
      link(label, icon, path(workspace.slug), workspace.name),
    ),
    link(t.alerts, Bell, paths.alertSettings(workspace.slug), workspace.name),
    ...(things?.workspace?.agents ?? []).map(({ handle, name }) =>
      link(name, Bot, paths.agent(workspace.slug, handle), t.agent),
    ),
  ];
  return [
    link(t.inbox, Inbox, paths.inbox),
    link(t.tags, AtSign, `${paths.inbox}?show=tags`, t.inbox),
    ...(here ?? []),
    ...workspaces.map(({ slug, name }) => link(name, Folder, `/w/${slug}`, t.workspace)),
    ...(things?.inbox.issues ?? []).map(({ id, workspaceId, summary, agent }) =>
      link(summary, CircleAlert, paths.issue(slugOf(workspaceId), id), t.issueFrom(agent.name)),
    ),
    ...organisations
      .filter(({ id }) => id !== organisation.id)
      .map(({ id, name }) => ({ ...action(name, Building2, () => restartIn(id), t.organisation), key: id })),
    link(t.accountSettings, UserRound, paths.accountSettings),
    link(t.organisationSettings, Building2, paths.organisationSettings),
    link(t.explorer, Braces, paths.explorer),
    ...THEMES.map((theme) => action(t.themes[theme], SunMoon, () => setTheme(theme))),
    ...LOCALES.filter((other) => other !== locale).map((other) =>
      action(LANGUAGES[other], Languages, () => chooseLocale(other), ui.language),
    ),
    action(t.shortcuts, Keyboard, onHelp),
    action(t.signOut, LogOut, signOut),
  ];
}

/** The workspace's reports that match, once typing pauses. Undefined until then. */
export function useFoundReports(slug: string | undefined, search: string): Entry[] | undefined {
  const [found, setFound] = useState<{ search: string; entries: Entry[] }>();
  const isWanted = slug && search.length > 1;

  useEffect(() => {
    if (!isWanted) return;
    let isCurrent = true;
    const timer = setTimeout(async () => {
      const data = await query(Reports, { slug, search }).catch(() => undefined);
      const entries = data?.workspace?.reports.nodes.map(({ id, title, agent }) =>
        link(title, FileText, paths.report(slug, id), t.reportFrom(agent.name)),
      );
      if (isCurrent) setFound({ search, entries: entries ?? [] });
    }, TYPING_PAUSE_MS);
    return () => {
      isCurrent = false;
      clearTimeout(timer);
    };
  }, [slug, search, isWanted]);

  return isWanted ? (found?.search === search ? found.entries : undefined) : [];
}
