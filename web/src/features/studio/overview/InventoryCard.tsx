import { Folder } from "lucide-react";
import { Link } from "wouter";
import { kindPath } from "~/features/studio/kinds";
import { KindIcon, known, Trend } from "~/features/studio/marks";
import { t } from "~/features/studio/messages";
import studio from "~/features/studio/Studio.module.css";
import { NothingSynced } from "~/features/studio/StudioFrame";
import { useFacts } from "~/features/studio/useFacts";
import { useWorkspace } from "~/features/workspaces/workspace";
import { graphql, mutate } from "~/lib/graphql";
import { formatList, formatNumber } from "~/lib/i18n";
import { printable } from "~/lib/text/printable";
import { ConfirmButton } from "~/ui/ConfirmButton";
import { t as ui } from "~/ui/messages";
import { Row } from "~/ui/Row";
import { Table } from "~/ui/Table";
import { Time } from "~/ui/Time";
import { ExpandingCard, Quiet } from "./ExpandingCard";
import type { Health, Overview } from "./health";
import styles from "./Overview.module.css";

const RemoveFolder = graphql(`
  mutation RemoveFolder($id: ID!) { folderRemove(id: $id) { userErrors { field message } } }
`);

const KindChanges = graphql(`
  query KindChanges($slug: String!) { workspace(slug: $slug) { itemChanges { kind days } } }
`);

export function InventoryCard({ health, folders }: Overview) {
  const count = health.inventory.reduce((total, kind) => total + kind.count, 0);
  const sources = folders.length ? <Sources health={health} folders={folders} /> : <NothingSynced />;
  const detail = (
    <>
      <KindTable inventory={health.inventory} />
      {sources}
    </>
  );
  return (
    <ExpandingCard id="inventory" title={t.inventory} note={t.itemCount(count)} wide detail={detail}>
      {sources}
    </ExpandingCard>
  );
}

function Sources({ health: { secrets }, folders }: Overview) {
  const { viewerRole } = useWorkspace();
  return (
    <>
      <ul className={styles.folders} aria-label={t.folders}>
        {folders.map(({ id, name, syncedAt }) => (
          <Row key={id} lead={<Folder className="faint" />} title={printable(name)}>
            <span>
              {t.synced} <Time at={syncedAt} />
            </span>
            {viewerRole && (
              <ConfirmButton
                action={t.remove}
                question={t.removeFolder(printable(name))}
                consequence={t.removeConsequence}
                onConfirm={() => mutate(RemoveFolder, { id })}
              />
            )}
          </Row>
        ))}
      </ul>
      {secrets.length > 0 && (
        <Quiet>
          {t.secrets}
          {ui.colon}
          <code>{printable(secrets.join(", "))}</code>
        </Quiet>
      )}
    </>
  );
}

function KindTable({ inventory }: Pick<Health, "inventory">) {
  const { slug } = useWorkspace();
  const changes = useFacts(KindChanges, { slug }, ["ITEMS"]).data?.workspace?.itemChanges;
  return (
    <Table
      label={t.inventory}
      rows={inventory}
      keyOf={({ kind }) => kind}
      columns={[
        {
          heading: t.name,
          cell: ({ kind }) => (
            <span className={studio.name}>
              <KindIcon kind={kind} />
              <Link href={kindPath(slug, kind)} data-row>
                {t.kinds[kind]}
              </Link>
            </span>
          ),
        },
        {
          heading: t.madeUpOf,
          cell: ({ sorts, cases }) =>
            cases === null
              ? formatList(sorts.map(({ sort, count }) => t.sorts[sort](count)))
              : t.caseCount(cases),
        },
        {
          heading: t.changes,
          figure: true,
          cell: ({ kind }) =>
            known(
              changes?.find((each) => each.kind === kind),
              ({ days }) => <Trend values={days} />,
            ),
        },
        { heading: t.count, figure: true, cell: ({ count }) => formatNumber(count) },
        { heading: t.statuses.FRAGILE, figure: true, cell: ({ fragile }) => formatNumber(fragile) },
        { heading: t.statuses.BROKEN, figure: true, cell: ({ broken }) => formatNumber(broken) },
      ]}
    />
  );
}
