import { AtSign, MessagesSquare } from "lucide-react";
import { Link } from "wouter";
import { useSession } from "~/features/access/session";
import styles from "~/features/issues/IssueCard.module.css";
import { WorkspaceLink } from "~/features/workspaces/WorkspaceLink";
import { graphql, type ResultOf } from "~/lib/graphql";
import { paths } from "~/lib/paths";
import { Badge } from "~/ui/Badge";
import { LinkButton } from "~/ui/Button";
import { Meta } from "~/ui/Meta";
import { PlainText } from "~/ui/PlainText";
import { Time } from "~/ui/Time";
import { t } from "./messages";

export const MentionFields = graphql(`
  fragment Mention on Mention { id workspaceId seq authorName content createdAt }
`);

export function MentionCard({ mention }: { mention: ResultOf<typeof MentionFields> }) {
  const workspace = useSession().workspaces.find(({ id }) => id === mention.workspaceId);
  if (!workspace) return null;
  const href = paths.message(workspace.slug, mention.seq);
  return (
    <li className={styles.card}>
      <span className={styles.lead} data-indented>
        <Badge tone="info" icon={AtSign}>
          {t.tag}
        </Badge>
      </span>
      <div className={styles.body}>
        <h2>
          <Link href={href} data-row>
            {t.taggedYou(mention.authorName)}
          </Link>
        </h2>
        <PlainText text={mention.content} lines={3} />
        <Meta>
          <WorkspaceLink workspace={workspace} href={paths.chat(workspace.slug)} />
          <Time at={mention.createdAt} />
        </Meta>
      </div>
      <div className={styles.actions}>
        <LinkButton icon={MessagesSquare} href={href}>
          {t.openInChat}
        </LinkButton>
      </div>
    </li>
  );
}
