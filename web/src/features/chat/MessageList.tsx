import { MessagesSquare } from "lucide-react";
import { memo, useRef } from "react";
import { Link } from "wouter";
import { ReadBy } from "~/features/feedback/ReadBy";
import { useWorkspace } from "~/features/workspaces/workspace";
import { paths } from "~/lib/paths";
import { Avatar } from "~/ui/Avatar";
import { Badge } from "~/ui/Badge";
import { Button } from "~/ui/Button";
import { EmptyState } from "~/ui/EmptyState";
import { Meta } from "~/ui/Meta";
import { Markdown } from "~/ui/markdown/Markdown";
import { Time } from "~/ui/Time";
import { WhenNear } from "~/ui/WhenNear";
import styles from "./Chat.module.css";
import { t } from "./messages";
import { hasEarlier, hasLater, type Message, type Stretch } from "./useChat";
import { useReading } from "./useReading";

type Props = { stretch: Stretch; anchor?: number; showEarlier: () => void; showLater: () => void };

export function MessageList({ stretch, anchor, showEarlier, showLater }: Props) {
  const list = useRef<HTMLDivElement>(null);
  const { messages, readOnArrival } = stretch;
  // What arrives while the chat is open is being read, and gets no divider.
  const firstNew = useRef(readOnArrival < stretch.lastSeq ? readOnArrival + 1 : undefined).current;
  const lastOnArrival = useRef(stretch.lastSeq).current;
  useReading(list, useWorkspace().id, anchor && Math.min(anchor, lastOnArrival));

  return (
    <div ref={list} className={styles.list} data-has-later={hasLater(stretch) || undefined}>
      {messages.length === 0 && <EmptyState icon={MessagesSquare} title={t.empty} hint={t.emptyHint} />}
      {hasEarlier(stretch) && (
        <Button variant="quiet" onClick={showEarlier}>
          {t.showEarlier}
        </Button>
      )}
      <ul aria-label={t.messages}>
        {messages.map((message) => (
          <MessageRow
            key={message.id}
            message={message}
            isFirstNew={message.seq === firstNew}
            isLinked={message.seq === anchor}
            isLanding={message.seq === (anchor ?? firstNew)}
          />
        ))}
      </ul>
      {hasLater(stretch) && <WhenNear key={messages.at(-1)?.seq} onNear={showLater} />}
    </div>
  );
}

type RowProps = { message: Message; isFirstNew: boolean; isLinked: boolean; isLanding: boolean };

const MessageRow = memo(function MessageRow({ message, isFirstNew, isLinked, isLanding }: RowProps) {
  const { slug } = useWorkspace();
  const { seq, authorName, agent, runId, receipts } = message;
  return (
    <li data-seq={seq} data-landing={isLanding || undefined} aria-current={isLinked || undefined}>
      {isFirstNew && <div className={styles.divider}>{t.new}</div>}
      <div className={styles.message} data-tags-viewer={message.tagsViewer || undefined}>
        <Avatar name={authorName} size={28} round={!agent} />
        <div>
          <Meta>
            <strong>
              {agent ? <Link href={paths.agent(slug, agent.handle)}>{authorName}</Link> : authorName}
            </strong>
            {agent && <Badge>{t.agent}</Badge>}
            <Link href={paths.message(slug, seq)}>
              <Time at={message.createdAt} />
            </Link>
            {runId && <Link href={paths.run(slug, runId)}>{t.openRun}</Link>}
          </Meta>
          <Markdown text={message.content} />
          {receipts.length > 0 && (
            <Meta>
              {receipts.map((receipt) => (
                <ReadBy key={receipt.agent.handle} receipt={receipt} slug={slug} />
              ))}
            </Meta>
          )}
        </div>
      </div>
    </li>
  );
});
