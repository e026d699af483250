import { ListFilter } from "lucide-react";
import { useWorkspace } from "~/features/workspaces/workspace";
import { graphql, type ResultOf } from "~/lib/graphql";
import { formatPercent } from "~/lib/i18n";
import { useLiveList, useLiveQuery } from "~/lib/live";
import { paths } from "~/lib/paths";
import { printable } from "~/lib/text/printable";
import { useUrlFilters } from "~/lib/useUrlFilters";
import { Badge, StatusIcon } from "~/ui/Badge";
import { EmptyState, NotFoundPage } from "~/ui/EmptyState";
import { Input } from "~/ui/Field";
import { PagedList } from "~/ui/PagedList";
import { Cell, Row } from "~/ui/Row";
import { UrlFilter } from "~/ui/UrlFilter";
import { GradeBadge, GradeFields } from "./judge/grades";
import { t as judge } from "./judge/messages";
import { Recheck } from "./judge/Recheck";
import { ITEM_STATUSES, KINDS, type Kind, sectionOf, TOOL_NAMES } from "./kinds";
import { ActivityFields, ActivityTrend, passRateOf, StaleBadge, StandingFields } from "./marks";
import { t } from "./messages";
import styles from "./Studio.module.css";
import { NothingSynced, StudioFrame } from "./StudioFrame";

const ItemRowFields = graphql(
  `
  fragment ItemRow on HealthItem {
    id kind name description path plugin tool status
    ...Grade
    traits { enabled }
    facts { ...Activity usage runs { successRate failing } evals { ...Standing } }
  }
`,
  [ActivityFields, StandingFields, GradeFields],
);

const Items = graphql(
  `
  query Items($slug: String!, $kind: ItemKind, $filter: HealthItemFilter, $first: Int, $after: String) {
    workspace(slug: $slug) {
      healthItems(kind: $kind, filter: $filter, first: $first, after: $after) {
        nodes { ...ItemRow }
        pageInfo { hasNextPage endCursor }
        totalCount
      }
    }
  }
`,
  [ItemRowFields],
);

const Folders = graphql(`
  query FolderNames($slug: String!) { workspace(slug: $slug) { folders { id name } } }
`);

export default function KindPage({ params: { section } }: { params: { section: string } }) {
  const kind = KINDS.find((kind) => sectionOf(kind) === section);
  return kind ? <KindList key={kind} kind={kind} /> : <NotFoundPage />;
}

function KindList({ kind }: { kind: Kind }) {
  const { slug } = useWorkspace();
  const filters = useUrlFilters();
  const filter = {
    search: filters.text("q"),
    status: filters.choice("status", t.statuses),
    folderId: filters.text("folder"),
    removed: filters.choice("files", t.fileStates) === "deleted",
  };
  // Not RUNS: a long list is not read again for each one, and every subject comes round twice a minute.
  const items = useLiveList(
    Items,
    { slug, kind, filter },
    ["ITEMS", "HEALTH", "CHECKS"],
    (data) => data.workspace?.healthItems,
  );
  const folders = useLiveQuery(Folders, { slug }, ["ITEMS"]).data?.workspace?.folders ?? [];
  const count = items.data?.totalCount;
  const empty = filters.search ? (
    <EmptyState icon={ListFilter} title={t.noMatch} />
  ) : (
    <NothingSynced title={folders.length ? t.emptyKind(t.kinds[kind]) : t.empty} />
  );

  return (
    <StudioFrame
      actions={Boolean(count) && <Recheck title={judge.recheck} scope={{ kind }} />}
      kind={kind}
      note={count ? t.itemCount(count) : undefined}
    >
      <search className={styles.filters}>
        <Input
          type="search"
          aria-label={t.search}
          placeholder={t.search}
          maxLength={200}
          defaultValue={filter.search}
          onChange={(event) => filters.set("q", event.target.value)}
        />
        <UrlFilter name="status" label={t.status} any={t.anyStatus} options={t.statuses} />
        {folders.length > 1 && (
          <UrlFilter
            name="folder"
            label={t.folder}
            any={t.anyFolder}
            options={Object.fromEntries(folders.map(({ id, name }) => [id, name]))}
          />
        )}
        <UrlFilter name="files" label={t.files} any={t.present} options={t.fileStates} />
      </search>
      <PagedList list={items} label={t.kinds[kind]} empty={empty}>
        {(item) => <ItemRow item={item} slug={slug} />}
      </PagedList>
    </StudioFrame>
  );
}

function ItemRow({ item, slug }: { item: ResultOf<typeof ItemRowFields>; slug: string }) {
  const { facts, status } = item;
  return (
    <Row
      href={paths.item(slug, item.id)}
      lead={<StatusIcon {...ITEM_STATUSES[status]} label={t.statuses[status]} />}
      title={printable(item.name)}
      badges={
        <>
          {item.plugin && <Badge title={t.plugin}>{printable(item.plugin)}</Badge>}
          {status === "BROKEN" && <Badge tone="bad">{t.statuses.BROKEN}</Badge>}
          {facts.runs?.failing && <Badge tone="bad">{t.reasons.FAILING_RUNS}</Badge>}
          <StaleBadge evals={facts.evals} />
          {facts.usage === "UNUSED" && <Badge>{t.usages.UNUSED}</Badge>}
          {item.traits.enabled === false && <Badge>{t.off}</Badge>}
        </>
      }
      detail={printable((item.description ?? item.path).slice(0, 300))}
    >
      <Cell width={120} optional fixed>
        {TOOL_NAMES[item.tool]}
      </Cell>
      <Cell width={184} end>
        {figuresOf(item)}
      </Cell>
      {item.kind !== "EVAL" && (
        <Cell width={88} end optional fixed>
          {facts.usage !== "NO_DATA" && <ActivityTrend facts={facts} />}
        </Cell>
      )}
      <Cell width={76} end fixed>
        <GradeBadge item={item} />
      </Cell>
    </Row>
  );
}

function figuresOf({ kind, facts: { runs, signals, evals, usage } }: ResultOf<typeof ItemRowFields>) {
  if (kind === "EVAL") return evals && passRateOf(evals);
  if (runs?.count) {
    const share = runs.successRate === null ? [] : [t.succeededShare(formatPercent(runs.successRate))];
    return [t.runCount(runs.count), ...share].join(", ");
  }
  if (usage === "NO_DATA") return t.usages.NO_DATA;
  return runs && !signals.total ? t.runCount(0) : t.signalCount(signals.total);
}
