import { SendHorizontal, Users } from "lucide-react";
import { type KeyboardEvent, useEffect, useRef, useState } from "react";
import { flushSync } from "react-dom";
import { useSession } from "~/features/access/session";
import { useWorkspace } from "~/features/workspaces/workspace";
import { graphql, mutate } from "~/lib/graphql";
import { useLiveQuery } from "~/lib/live";
import { Avatar } from "~/ui/Avatar";
import { Button } from "~/ui/Button";
import { TextArea } from "~/ui/Field";
import { useOptions } from "~/ui/Options";
import { toastError } from "~/ui/toast";
import styles from "./Chat.module.css";
import { t } from "./messages";

const Roster = graphql(`
  query ChatRoster($slug: String!) {
    workspace(slug: $slug) {
      operators { user { handle name } }
      agents(retired: false) { handle name }
    }
  }
`);

const Post = graphql(`
  mutation PostMessage($input: MessagePostInput!) {
    messagePost(input: $input) { message { seq } userErrors { field message } }
  }
`);

const TAG_BEING_TYPED = /(?<=(?:^|[\s(])@)[\p{L}\p{N}\p{M}-]*$/u;
const MAX_OPTIONS = 8;

// Looking something up elsewhere must not lose what was typed.
const drafts = new Map<string, string>();

function useTaggable() {
  const { viewer } = useSession();
  const roster = useLiveQuery(Roster, { slug: useWorkspace().slug }, ["AGENTS", "ACCESS"]).data?.workspace;
  const people =
    roster?.operators.map(({ user }) => user).filter(({ handle }) => handle !== viewer.handle) ?? [];
  return [
    ...(roster?.agents ?? []).map((agent) => ({ ...agent, icon: <Avatar name={agent.name} /> })),
    ...people.map((user) => ({ ...user, icon: <Avatar name={user.name} round /> })),
    { handle: "user", name: t.everyOperator, icon: <Users /> },
  ];
}

export function Composer({ onPosted }: { onPosted: (seq: number) => void }) {
  const workspaceId = useWorkspace().id;
  const field = useRef<HTMLTextAreaElement>(null);
  const sending = useRef(Promise.resolve());
  const [text, setText] = useState(drafts.get(workspaceId) ?? "");
  useEffect(() => void drafts.set(workspaceId, text), [workspaceId, text]);
  // Null after Escape, until the caret moves.
  const [caret, setCaret] = useState<number | null>(null);
  const typed = caret === null ? undefined : TAG_BEING_TYPED.exec(text.slice(0, caret))?.[0];

  function complete(handle: string) {
    const before = `${text.slice(0, (caret ?? 0) - (typed?.length ?? 0))}${handle} `;
    flushSync(() => setText(before + text.slice(caret ?? 0).replace(/^ /, "")));
    field.current?.setSelectionRange(before.length, before.length);
    setCaret(null);
  }

  const wanted = typed?.toLowerCase();
  const options = useTaggable()
    .filter(({ handle, name }) => wanted !== undefined && `${handle} ${name.toLowerCase()}`.includes(wanted))
    .sort((a, b) => Number(b.handle.startsWith(wanted ?? "")) - Number(a.handle.startsWith(wanted ?? "")))
    .slice(0, MAX_OPTIONS)
    .map(({ handle, name, icon }) => ({
      key: handle,
      content: (
        <>
          {icon}
          <span className="truncate">{name}</span>
        </>
      ),
      note: `@${handle}`,
      choose: () => complete(handle),
    }));
  const completion = useOptions(t.whomToTag, options, wanted ?? "");

  async function post(content: string) {
    try {
      const { message } = await mutate(Post, { input: { workspaceId, content } });
      if (message) onPosted(message.seq);
    } catch (error) {
      setText((since) => [content, since].filter(Boolean).join("\n"));
      toastError(error as Error);
    }
  }

  function send() {
    if (!text.trim()) return;
    setText("");
    // One at a time, so that they stay in the order in which they were typed.
    sending.current = sending.current.then(() => post(text));
  }

  function onKeyDown(event: KeyboardEvent) {
    if (event.shiftKey || event.nativeEvent.isComposing || completion.takeKey(event)) return;
    if (event.key === "Escape") return completion.active ? setCaret(null) : field.current?.blur();
    const action = { Enter: send, Tab: completion.active?.choose }[event.key];
    if (!action) return;
    event.preventDefault();
    action();
  }

  return (
    <div className={styles.composer}>
      {completion.list && <div className={styles.completion}>{completion.list}</div>}
      <TextArea
        ref={field}
        rows={1}
        maxLength={16_000}
        aria-label={t.message}
        placeholder={t.placeholder}
        value={text}
        onChange={({ target }) => {
          setText(target.value);
          setCaret(target.selectionStart);
        }}
        onClick={({ currentTarget }) => setCaret(currentTarget.selectionStart)}
        onKeyUp={({ key, currentTarget }) =>
          /Left|Right|Home|End/.test(key) && setCaret(currentTarget.selectionStart)
        }
        onBlur={() => setCaret(null)}
        onKeyDown={onKeyDown}
        {...completion.field}
      />
      <Button variant="primary" icon={SendHorizontal} label={t.send} onClick={send} />
    </div>
  );
}
