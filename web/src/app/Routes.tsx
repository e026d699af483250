import { Redirect, Route, Switch } from "wouter";
import { useSession } from "~/features/access/session";
import InboxPage from "~/features/inbox/InboxPage";
import { DemoNotice } from "~/features/workspaces/DemoNotice";
import { WorkspaceContext } from "~/features/workspaces/workspace";
import { lazy } from "~/lib/lazy";
import { paths } from "~/lib/paths";
import { NotFoundPage } from "~/ui/EmptyState";

const ActivityPage = lazy(() => import("~/features/activity/ActivityPage"));
const ReportsPage = lazy(() => import("~/features/reports/ReportsPage"));
const RunsPage = lazy(() => import("~/features/runs/RunsPage"));
const RunPage = lazy(() => import("~/features/runs/RunPage"));
const IssuesPage = lazy(() => import("~/features/issues/IssuesPage"));
const IssuePage = lazy(() => import("~/features/issues/IssuePage"));
const ChatPage = lazy(() => import("~/features/chat/ChatPage"));
const AlertSettings = lazy(() => import("~/features/alerts/AlertSettings"));
const AgentsPage = lazy(() => import("~/features/agents/AgentsPage"));
const AgentPage = lazy(() => import("~/features/agents/AgentPage"));
const StudioOverview = lazy(() => import("~/features/studio/overview/OverviewPage"));
const KindPage = lazy(() => import("~/features/studio/KindPage"));
const ItemPage = lazy(() => import("~/features/studio/item/ItemPage"));
const InvestigationPage = lazy(() => import("~/features/studio/coach/InvestigationPage"));
const AccountSettings = lazy(() => import("~/features/settings/AccountSettings"));
const ModelSettings = lazy(() => import("~/features/settings/ModelSettings"));
const OrganisationSettings = lazy(() => import("~/features/settings/OrganisationSettings"));
const WorkspaceSettings = lazy(() => import("~/features/settings/WorkspaceSettings"));
const ExplorerPage = lazy(() => import("~/features/explorer/ExplorerPage"));

export function Routes() {
  return (
    <Switch>
      <Route path="/">
        <Redirect to={paths.inbox} replace />
      </Route>
      <Route path={paths.signIn}>
        <Redirect to={paths.inbox} replace />
      </Route>
      <Route path={paths.inbox} component={InboxPage} />
      <Route path={paths.accountSettings} component={AccountSettings} />
      <Route path={paths.modelSettings} component={ModelSettings} />
      <Route path={paths.organisationSettings} component={OrganisationSettings} />
      <Route path={paths.explorer} component={ExplorerPage} />
      <Route path="/w/:slug/*?">{({ slug }) => <WorkspaceRoutes key={slug} slug={slug} />}</Route>
      <Route component={NotFoundPage} />
    </Switch>
  );
}

function WorkspaceRoutes({ slug }: { slug: string }) {
  const workspace = useSession().workspaces.find((workspace) => workspace.slug === slug);
  if (!workspace) return <NotFoundPage />;
  return (
    <WorkspaceContext value={workspace}>
      {workspace.isDemo && <DemoNotice workspace={workspace} />}
      <Switch>
        <Route path="/w/:slug">
          <Redirect to={paths.activity(slug)} replace />
        </Route>
        <Route path="/w/:slug/activity/:tab?/:reportId?" component={ActivityPage} />
        <Route path="/w/:slug/reports/:reportId?" component={ReportsPage} />
        <Route path="/w/:slug/runs" component={RunsPage} />
        <Route path="/w/:slug/runs/:id" component={RunPage} />
        <Route path="/w/:slug/issues" component={IssuesPage} />
        <Route path="/w/:slug/issues/:id" component={IssuePage} />
        <Route path="/w/:slug/chat" component={ChatPage} />
        <Route path="/w/:slug/settings/alerts" component={AlertSettings} />
        <Route path="/w/:slug/agents" component={AgentsPage} />
        <Route path="/w/:slug/agents/:handle/:tab?/:reportId?" component={AgentPage} />
        <Route path="/w/:slug/studio" component={StudioOverview} />
        <Route path="/w/:slug/studio/items/:id/:tab?" component={ItemPage} />
        <Route path="/w/:slug/studio/investigation" component={InvestigationPage} />
        <Route path="/w/:slug/studio/:section" component={KindPage} />
        <Route path="/w/:slug/settings" component={WorkspaceSettings} />
        <Route component={NotFoundPage} />
      </Switch>
    </WorkspaceContext>
  );
}
