import { ArrowUp, ClipboardCopy, Pin, Square } from "lucide-react";
import { type KeyboardEvent, useEffect, useEffectEvent, useRef, useState } from "react";
import { Link } from "wouter";
import { useWorkspace } from "~/features/workspaces/workspace";
import { copyText } from "~/lib/clipboard";
import { graphql, mutate, query } from "~/lib/graphql";
import { useLiveQuery } from "~/lib/live";
import { paths } from "~/lib/paths";
import { printable } from "~/lib/text/printable";
import { useUrlFilters } from "~/lib/useUrlFilters";
import { Button } from "~/ui/Button";
import { toast } from "~/ui/toast";
import { drafted } from "./address";
import styles from "./Coach.module.css";
import type { Conversation } from "./conversation";
import { Models, Start } from "./investigate";
import { t } from "./messages";

const Ask = graphql(`
  mutation AskCoach($input: CoachAskInput!) { coachAsk(input: $input) { userErrors { field message } } }
`);
const Stop = graphql(`mutation StopCoach($id: ID!) { coachStop(id: $id) { userErrors { field message } } }`);
const FixPrompt = graphql(`query FixPrompt($input: FixPromptInput!) { fixPrompt(input: $input) }`);

export function Composer({ itemId, conversation }: { itemId?: string; conversation?: Conversation }) {
  const { slug } = useWorkspace();
  const address = useUrlFilters();
  const { issue, turns = [] } = conversation ?? {};
  const [question, setQuestion] = useState(
    issue && !turns.length ? t.investigateDraft(issue.agent.name) : "",
  );
  const box = useRef<HTMLTextAreaElement>(null);
  const sendButton = useRef<HTMLButtonElement>(null);
  const hasModel = useLiveQuery(Models, {}, ["MODELS"]).data?.models.length !== 0;
  const isBlank = !question.trim();

  const request = drafted.useValue();
  const takeRequest = useEffectEvent((text: string) => {
    setQuestion(
      isBlank || question.includes(text) ? question.trim() || text : `${question.trim()}\n\n${text}`,
    );
    drafted.set(null);
    box.current?.focus();
  });
  useEffect(() => void (request && takeRequest(request)), [request]);

  const focusOnDraft = useEffectEvent(() => {
    // The first question brings a new composer, which takes over the keyboard from the old.
    if (isBlank && !(turns[0]?.status === "RUNNING" && document.activeElement === document.body)) return;
    box.current?.focus({ preventScroll: true });
    box.current?.setSelectionRange(question.length, question.length);
  });
  useEffect(() => focusOnDraft(), []);

  async function send() {
    const id =
      conversation?.id ?? (await mutate(Start, { input: { itemId } }, { reread: false })).conversation?.id;
    await mutate(Ask, { input: { conversationId: id ?? "", question } });
    setQuestion("");
    address.set("coach", id);
  }

  async function copy() {
    const input = { itemId: conversation?.item?.id ?? itemId, issueId: issue?.id, request: question };
    await copyText((await query(FixPrompt, { input })).fixPrompt);
    toast(t.copied);
  }

  function sendOnEnter(event: KeyboardEvent) {
    if (event.key !== "Enter" || event.shiftKey || event.nativeEvent.isComposing) return;
    event.preventDefault();
    sendButton.current?.click();
  }

  return (
    <div className={styles.composer}>
      {!hasModel && (
        <p className="faint">
          {t.noModel} {t.noModelHint} <Link href={paths.modelSettings}>{t.modelKeys}</Link>
        </p>
      )}
      <div className={styles.box}>
        {issue && (
          <Link href={paths.issue(slug, issue.id)} className={styles.pinned}>
            <Pin aria-label={t.pinned} role="img" aria-hidden={false} />
            <span className="truncate">{printable(issue.summary)}</span>
          </Link>
        )}
        <textarea
          ref={box}
          aria-label={t.question}
          placeholder={t.question}
          maxLength={8000}
          value={question}
          onChange={({ target }) => setQuestion(target.value)}
          onKeyDown={sendOnEnter}
        />
        <div className={styles.buttons}>
          <Button
            variant={hasModel ? "quiet" : "primary"}
            icon={ClipboardCopy}
            disabled={isBlank}
            onClick={copy}
          >
            {t.copyAsPrompt}
          </Button>
          {conversation && turns.at(-1)?.status === "RUNNING" ? (
            <Button key="stop" icon={Square} onClick={() => mutate(Stop, { id: conversation.id })}>
              {t.stop}
            </Button>
          ) : (
            hasModel && (
              <Button ref={sendButton} variant="primary" icon={ArrowUp} disabled={isBlank} onClick={send}>
                {t.send}
              </Button>
            )
          )}
        </div>
      </div>
    </div>
  );
}
