import { FileX } from "lucide-react";
import { useCoachAddress } from "~/features/studio/coach/address";
import { ImproveButton } from "~/features/studio/coach/ImproveButton";
import { OpenCoachButton, WithCoach } from "~/features/studio/coach/WithCoach";
import { CheckBanner } from "~/features/studio/judge/CheckBanner";
import { ItemVerdict } from "~/features/studio/judge/ItemVerdict";
import { ITEM_STATUSES, kindPath } from "~/features/studio/kinds";
import { t } from "~/features/studio/messages";
import { useFacts } from "~/features/studio/useFacts";
import { useWorkspace } from "~/features/workspaces/workspace";
import { graphql } from "~/lib/graphql";
import { lazy } from "~/lib/lazy";
import { paths } from "~/lib/paths";
import { printable } from "~/lib/text/printable";
import { Badge } from "~/ui/Badge";
import { NotFound, NotFoundPage } from "~/ui/EmptyState";
import { Loaded } from "~/ui/Loaded";
import { Notice } from "~/ui/Notice";
import { Column, Page } from "~/ui/Page";
import { Skeleton } from "~/ui/Skeleton";
import { Tabs } from "~/ui/Tabs";
import { About } from "./About";
import { AgentLinker } from "./AgentLinker";
import { ItemFacts } from "./ItemFacts";
import { Findings, ItemFile } from "./ItemFile";
import { ItemRuns, ItemSignals } from "./ItemHistory";
import { type Item, ItemFields } from "./item";

const ItemQuery = graphql(`query Item($id: ID!) { healthItem(id: $id) { ...Item } }`, [ItemFields]);

const TABS = {
  overview: Overview,
  edit: lazy(() => import("~/features/studio/edits/Editor"), <Skeleton />),
  changes: lazy(() => import("~/features/studio/edits/Changes"), <Skeleton />),
  history: ItemRuns,
  signals: ItemSignals,
};

export default function ItemPage({
  params: { id, tab = "overview" },
}: {
  params: { id: string; tab?: string };
}) {
  const { slug, viewerRole, id: workspaceId } = useWorkspace();
  const live = useFacts(ItemQuery, { id });
  const { keeping } = useCoachAddress();
  if (!Object.hasOwn(TABS, tab)) return <NotFoundPage />;

  const Tab = TABS[tab as keyof typeof TABS];
  const item = live.data?.healthItem?.workspace.id === workspaceId ? live.data.healthItem : undefined;
  const tabs = Object.entries(t.itemTabs)
    .filter(([name]) => name !== "history" || item?.facts.runs)
    .map(([name, label]) => ({
      label,
      href: keeping(`${paths.item(slug, id)}/${name}`),
      current: name === tab,
    }));

  return (
    <WithCoach itemId={id}>
      <Page
        title={item ? printable(item.name) : t.item}
        parent={
          item
            ? { href: kindPath(slug, item.kind), label: t.kinds[item.kind] }
            : { href: paths.studio(slug), label: t.title }
        }
        note={
          item &&
          item.status !== "OK" && <Badge {...ITEM_STATUSES[item.status]}>{t.statuses[item.status]}</Badge>
        }
        actions={<OpenCoachButton />}
        toolbar={
          <>
            <Tabs label={t.item} tabs={tabs} />
            {tab === "history" && item?.facts.runs && viewerRole && <AgentLinker item={item} />}
          </>
        }
      >
        <CheckBanner />
        {item?.removedAt && (
          <Notice banner icon={FileX}>
            {t.removed}
          </Notice>
        )}
        <Loaded live={live}>{() => (item ? <Tab key={item.id} item={item} /> : <NotFound />)}</Loaded>
      </Page>
    </WithCoach>
  );
}

function Overview({ item }: { item: Item }) {
  return (
    <Column>
      <About item={item} />
      <Findings item={item} />
      <ItemVerdict id={item.id} fixAction={(fix) => <ImproveButton item={item} fix={fix} />} />
      <ItemFacts item={item} />
      <ItemFile item={item} />
    </Column>
  );
}
