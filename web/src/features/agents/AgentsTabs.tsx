import { useWorkspace } from "~/features/workspaces/workspace";
import { paths } from "~/lib/paths";
import { Tabs } from "~/ui/Tabs";
import { t } from "./messages";

export function AgentsTabs({ current }: { current: keyof typeof t.views | "WORKFLOWS" }) {
  const { slug } = useWorkspace();
  const rosters = Object.entries(t.views).map(([name, label]) => ({
    label,
    href: `${paths.agents(slug)}?show=${name.toLowerCase()}`,
    current: name === current,
  }));
  const workflows = { label: t.workflows, href: paths.workflows(slug), current: current === "WORKFLOWS" };
  return <Tabs label={t.show} tabs={[...rosters, workflows]} />;
}
