import { type ReactNode, useState } from "react";
import { useLocation } from "wouter";
import { t } from "~/app/messages";
import { Palette } from "~/app/palette/Palette";
import { paletteOpen, usePalette } from "~/app/palette/usePalette";
import { PasswordPrompt } from "~/features/access/PasswordPrompt";
import { notifying } from "~/features/alerts/notifications";
import { useInboxCount } from "~/features/inbox/useInboxCount";
import { useCurrentWorkspace } from "~/features/workspaces/workspace";
import { graphql } from "~/lib/graphql";
import { lazy } from "~/lib/lazy";
import { announce, useSubscription } from "~/lib/live";
import { paths } from "~/lib/paths";
import { useTitleBadge } from "~/lib/title";
import { useHotkeys } from "~/lib/useHotkeys";
import { ErrorState } from "~/ui/EmptyState";
import { ErrorBoundary } from "~/ui/ErrorBoundary";
import { moveRowFocus } from "./moveRowFocus";
import { PhoneBar } from "./PhoneBar";
import { WORKSPACE_PLACES } from "./places";
import styles from "./Shell.module.css";
import { ShortcutsDialog } from "./ShortcutsDialog";
import { Sidebar } from "./Sidebar";
import { useScrollReset } from "./useScrollReset";

const Notifier = lazy(() => import("~/features/alerts/Notifier"));

const Changes = graphql(`
  subscription Changes($workspaceId: ID) {
    changes(workspaceId: $workspaceId)
  }
`);

export function Shell({ children }: { children: ReactNode }) {
  const [path, navigate] = useLocation();
  const [helping, setHelping] = useState(false);
  const workspace = useCurrentWorkspace();
  const inboxCount = useInboxCount();
  const isSearching = usePalette();
  const isNotifying = notifying.useValue();

  useTitleBadge(inboxCount);
  useSubscription(Changes, { workspaceId: workspace?.id }, ({ changes }) => announce(changes));
  useHotkeys({
    j: () => moveRowFocus(1),
    k: () => moveRowFocus(-1),
    "?": () => setHelping(true),
    "g i": () => navigate(paths.inbox),
    ...Object.fromEntries(
      WORKSPACE_PLACES.map((place) => [
        `g ${place.key}`,
        () => workspace && navigate(place.path(workspace.slug)),
      ]),
    ),
  });

  // A report opens over its list, which stays where it was.
  useScrollReset(path.replace(/\/rep_\w+$/, ""));

  const sidebar = <Sidebar workspace={workspace} inboxCount={inboxCount} onHelp={() => setHelping(true)} />;
  return (
    <div className={styles.shell}>
      <a href="#content" className={styles.skip}>
        {t.skipToContent}
      </a>
      <div className={styles.side}>{sidebar}</div>
      <PhoneBar workspace={workspace} inboxCount={inboxCount}>
        {sidebar}
      </PhoneBar>
      <main id="content" tabIndex={-1} className={styles.main}>
        <PasswordPrompt />
        {/* After an upgrade the old chunks are gone, and only a reload finds the new ones. */}
        <ErrorBoundary
          resetOn={path}
          fallback={(error) => <ErrorState error={error} onRetry={() => location.reload()} />}
        >
          {children}
        </ErrorBoundary>
      </main>
      {isSearching && (
        <Palette
          workspace={workspace}
          onHelp={() => setHelping(true)}
          onClose={() => paletteOpen.set(false)}
        />
      )}
      {isNotifying && <Notifier />}
      {helping && <ShortcutsDialog onClose={() => setHelping(false)} />}
    </div>
  );
}
