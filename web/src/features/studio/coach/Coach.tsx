import { Sparkles, SquarePen } from "lucide-react";
import { useWorkspace } from "~/features/workspaces/workspace";
import { graphql, mutate } from "~/lib/graphql";
import { useLiveQuery } from "~/lib/live";
import { printable } from "~/lib/text/printable";
import { useUrlFilters } from "~/lib/useUrlFilters";
import { Button } from "~/ui/Button";
import { ConfirmButton } from "~/ui/ConfirmButton";
import { Loaded } from "~/ui/Loaded";
import { Time } from "~/ui/Time";
import { Answer } from "./Answer";
import { NEW } from "./address";
import styles from "./Coach.module.css";
import { Composer } from "./Composer";
import { ConversationQuery } from "./conversation";
import { t } from "./messages";

const Earlier = graphql(`
  query EarlierConversations($slug: String!, $itemId: ID) {
    workspace(slug: $slug) { coachConversations(itemId: $itemId, first: 20) { nodes { id title createdAt } } }
  }
`);

const Delete = graphql(`
  mutation DeleteConversation($id: ID!) { coachConversationDelete(id: $id) { userErrors { field message } } }
`);

/** `itemId` is what a new conversation is about. */
export default function Coach({ itemId }: { itemId?: string }) {
  const address = useUrlFilters();
  const named = address.text("coach");
  const id = named === NEW ? undefined : named;

  async function remove() {
    await mutate(Delete, { id: id ?? "" }, { reread: false });
    address.set("coach", NEW);
  }

  return (
    <>
      <header className={styles.header}>
        <Sparkles />
        <h2>{t.coach}</h2>
        {id && (
          <>
            <ConfirmButton
              action={t.delete}
              question={t.deleteQuestion}
              consequence={t.deleteConsequence}
              onConfirm={remove}
            />
            <Button
              variant="quiet"
              icon={SquarePen}
              label={itemId ? t.newConversation : t.earlier}
              onClick={() => address.set("coach", NEW)}
            />
          </>
        )}
      </header>
      {id ? <Thread key={id} id={id} /> : <Opening itemId={itemId} />}
    </>
  );
}

function Intro() {
  return (
    <div className={styles.intro}>
      <p>{t.intro}</p>
      <p className="faint">{t.introHint}</p>
    </div>
  );
}

function Opening({ itemId }: { itemId?: string }) {
  const address = useUrlFilters();
  const live = useLiveQuery(Earlier, { slug: useWorkspace().slug, itemId }, ["STUDIO"]);
  const earlier = live.data?.workspace?.coachConversations.nodes ?? [];
  return (
    <>
      <div className={styles.opening}>
        <Intro />
        {earlier.length > 0 && (
          <section aria-label={t.earlier} className={styles.earlier}>
            <h3 className="faint">{t.earlier}</h3>
            {earlier.map(({ id, title, createdAt }) => (
              <button key={id} type="button" onClick={() => address.set("coach", id)}>
                <span className="truncate">{printable(title ?? "")}</span>
                <Time at={createdAt} />
              </button>
            ))}
          </section>
        )}
      </div>
      {itemId && <Composer itemId={itemId} />}
    </>
  );
}

function Thread({ id }: { id: string }) {
  const live = useLiveQuery(ConversationQuery, { id }, ["STUDIO"]);
  return (
    <Loaded live={live}>
      {({ coachConversation: conversation }) =>
        !conversation ? (
          <p className={styles.opening}>{t.gone}</p>
        ) : (
          <>
            {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it */}
            <div className={styles.thread} role="log" aria-label={t.conversation} tabIndex={0}>
              <div>
                {conversation.turns.length === 0 && <Intro />}
                {conversation.turns.map((turn) => (
                  <div key={turn.id} className={styles.turn}>
                    <p className={styles.question}>{printable(turn.question)}</p>
                    <Answer turn={turn} />
                  </div>
                ))}
              </div>
            </div>
            <Composer conversation={conversation} />
          </>
        )
      }
    </Loaded>
  );
}
