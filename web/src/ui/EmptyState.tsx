import { CloudOff, Compass, type LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { paths } from "~/lib/paths";
import { Button, LinkButton } from "./Button";
import styles from "./EmptyState.module.css";
import { t } from "./messages";
import { Page } from "./Page";
import { Snippet } from "./Snippet";

type Props = { icon: LucideIcon; title: string; hint?: string; command?: string; children?: ReactNode };

export function EmptyState({ icon: Icon, title, hint, command, children }: Props) {
  return (
    <div className={styles.empty}>
      <span className={styles.icon}>
        <Icon />
      </span>
      <h2>{title}</h2>
      {hint && <p>{hint}</p>}
      {command && <Snippet text={command} />}
      {children}
    </div>
  );
}

export function ErrorState({ error, onRetry }: { error: Error; onRetry: () => void }) {
  return (
    <div role="alert">
      <EmptyState icon={CloudOff} title={t.loadFailed} hint={error.message}>
        <Button onClick={onRetry}>{t.retry}</Button>
      </EmptyState>
    </div>
  );
}

export function NotFound() {
  return (
    <EmptyState icon={Compass} title={t.notFound} hint={t.notFoundHint}>
      <LinkButton href={paths.inbox}>{t.backToInbox}</LinkButton>
    </EmptyState>
  );
}

export const NotFoundPage = () => (
  <Page title={t.notFoundTitle}>
    <NotFound />
  </Page>
);
