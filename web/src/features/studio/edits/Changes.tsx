import type { Item } from "~/features/studio/item/item";
import { graphql } from "~/lib/graphql";
import { formatDateTime } from "~/lib/i18n";
import { useLiveList } from "~/lib/live";
import { Badge } from "~/ui/Badge";
import { Card, Column, EmptyCard, Section } from "~/ui/Page";
import { PagedList } from "~/ui/PagedList";
import { EditCard } from "./EditCard";
import styles from "./Edits.module.css";
import { EditFields } from "./edit";
import { Impact } from "./Impact";
import { Diff, Folded } from "./LazyDiff";
import { t } from "./messages";

const Edits = graphql(
  `
  query ItemEdits($id: ID!, $first: Int, $after: String) {
    healthItem(id: $id) {
      edits(first: $first, after: $after) { nodes { ...Edit } pageInfo { hasNextPage endCursor } totalCount }
    }
  }
`,
  [EditFields],
);

const Versions = graphql(`
  query ItemVersions($id: ID!, $first: Int, $after: String) {
    healthItem(id: $id) {
      versions(first: $first, after: $after) {
        nodes { id version createdAt diff }
        pageInfo { hasNextPage endCursor }
        totalCount
      }
    }
  }
`);

export default function Changes({ item }: { item: Item }) {
  const { id } = item;
  const edits = useLiveList(Edits, { id }, ["STUDIO"], (data) => data.healthItem?.edits);
  const versions = useLiveList(Versions, { id }, ["ITEMS"], (data) => data.healthItem?.versions);
  return (
    <Column>
      <Impact item={item} />
      <Section title={t.edits} hint={t.editsHint}>
        <div className={styles.stack}>
          <PagedList list={edits} label={t.edits} empty={<EmptyCard>{t.noEdits}</EmptyCard>}>
            {(edit) => (
              <li>
                <EditCard edit={edit} />
              </li>
            )}
          </PagedList>
        </div>
      </Section>
      <Section title={t.versions}>
        <Card>
          <PagedList list={versions} label={t.versions} empty={null}>
            {({ id, version, createdAt, diff }) => (
              <li className={styles.version}>
                <Folded
                  summary={
                    <>
                      <span>{formatDateTime(createdAt)}</span>
                      <code className="faint">{version.slice(0, 7)}</code>
                      {id === versions.data?.nodes[0]?.id && <Badge>{t.current}</Badge>}
                    </>
                  }
                >
                  {diff === null ? <p>{t.tooLargeToCompare}</p> : <Diff diff={diff} />}
                </Folded>
              </li>
            )}
          </PagedList>
        </Card>
      </Section>
    </Column>
  );
}
