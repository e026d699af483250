import { FileLock, TriangleAlert } from "lucide-react";
import { type KeyboardEvent, useState } from "react";
import { useLocation } from "wouter";
import { useCoachAddress } from "~/features/studio/coach/address";
import type { Item } from "~/features/studio/item/item";
import { useWorkspace } from "~/features/workspaces/workspace";
import { graphql, mutate, type ResultOf } from "~/lib/graphql";
import { useLiveQuery } from "~/lib/live";
import { paths } from "~/lib/paths";
import { remembered } from "~/lib/storage";
import { printable } from "~/lib/text/printable";
import { Button } from "~/ui/Button";
import { EmptyState } from "~/ui/EmptyState";
import { Input } from "~/ui/Field";
import { Loaded } from "~/ui/Loaded";
import { Notice } from "~/ui/Notice";
import { Column, Section } from "~/ui/Page";
import styles from "./Editor.module.css";
import { t } from "./messages";

const SourceQuery = graphql(`
  query ItemSource($id: ID!) { healthItem(id: $id) { source { content version editable secretLines } } }
`);

const Propose = graphql(`
  mutation Propose($input: EditProposeInput!) { editPropose(input: $input) { userErrors { field message } } }
`);

type Source = NonNullable<NonNullable<ResultOf<typeof SourceQuery>["healthItem"]>["source"]>;
type Draft = { content: string; baseVersion: string };

export default function Editor({ item }: { item: Item }) {
  const live = useLiveQuery(SourceQuery, { id: item.id }, ["ITEMS"]);
  return (
    <Loaded live={live}>
      {({ healthItem }) =>
        healthItem?.source?.editable ? (
          <Editing item={item} source={healthItem.source} />
        ) : (
          <EmptyState icon={FileLock} title={t.notEditable} hint={t.notEditableHint} />
        )
      }
    </Loaded>
  );
}

/** Unsent work lasts as long as the tab, through a reload or a look at another page. */
function useDraft(itemId: string) {
  const [stored] = useState(() => remembered(`draft.${itemId}`, "sessionStorage"));
  const [draft, setDraft] = useState<Draft | null>(() => JSON.parse(stored.get() ?? "null"));
  function keep(next: Draft | null) {
    stored.set(next && JSON.stringify(next));
    setDraft(next);
  }
  return [draft, keep] as const;
}

function Editing({ item, source }: { item: Item; source: Source }) {
  const { slug } = useWorkspace();
  const [, navigate] = useLocation();
  const { keeping } = useCoachAddress();
  const [draft, keep] = useDraft(item.id);
  const [summary, setSummary] = useState("");
  const [refusal, setRefusal] = useState<string>();
  const { content, baseVersion } = draft ?? { content: source.content, baseVersion: source.version };
  const isStale = baseVersion !== source.version;
  const savedLines = source.content.split("\n");
  const secrets = new Set(source.secretLines.map((number) => savedLines[number - 1]).filter(Boolean));

  function change(next: string) {
    setRefusal(undefined);
    keep(next === source.content ? null : { content: next, baseVersion });
  }

  async function propose() {
    if (!draft) return;
    try {
      await mutate(Propose, { input: { itemId: item.id, summary, ...draft } }, { reread: false });
    } catch (error) {
      return setRefusal((error as Error).message);
    }
    keep(null);
    navigate(keeping(`${paths.item(slug, item.id)}/changes`));
  }

  function proposeOnShortcut(event: KeyboardEvent) {
    if (!(event.ctrlKey || event.metaKey) || !["Enter", "s"].includes(event.key)) return;
    event.preventDefault();
    void propose();
  }

  const hint = [item.part && t.wholeFile, secrets.size > 0 && t.secretLines].filter(Boolean).join(" ");
  return (
    <Column>
      <Section title={printable(`${item.folder.name}/${item.path}`)} hint={hint}>
        {/* The text lies over a copy of itself, which gives it its height, line numbers and shading. */}
        <div className={styles.editor}>
          <pre aria-hidden>
            {content.split("\n").map((line, index) => (
              <span key={index} data-secret={secrets.has(line) || undefined}>
                {`${line}\n`}
              </span>
            ))}
          </pre>
          <textarea
            aria-label={t.editor}
            value={content}
            spellCheck={false}
            autoCapitalize="off"
            autoCorrect="off"
            onChange={({ target }) => change(target.value)}
            onKeyDown={proposeOnShortcut}
          />
        </div>
        <div className={styles.bar}>
          <div role="alert">
            {(isStale || refusal) && (
              <Notice tone="bad" icon={TriangleAlert}>
                {isStale ? t.changedMeanwhile : refusal}
              </Notice>
            )}
          </div>
          <Input
            aria-label={t.summary}
            placeholder={t.summary}
            maxLength={300}
            value={summary}
            onChange={({ target }) => setSummary(target.value)}
            onKeyDown={(event) => event.key === "Enter" && void propose()}
          />
          <Button variant="quiet" disabled={!draft} onClick={() => change(source.content)}>
            {t.discard}
          </Button>
          <Button variant="primary" disabled={!draft || isStale} onClick={propose}>
            {t.propose}
          </Button>
        </div>
      </Section>
    </Column>
  );
}
