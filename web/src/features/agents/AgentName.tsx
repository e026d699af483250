import { Link } from "wouter";
import { paths } from "~/lib/paths";
import { Avatar } from "~/ui/Avatar";

type Agent = { handle: string; name: string };

export function AgentName({ agent }: { agent: Agent }) {
  return (
    <>
      <Avatar name={agent.name} />
      <span className="truncate">{agent.name}</span>
    </>
  );
}

export function AgentLink({ agent, slug }: { agent: Agent; slug: string }) {
  return (
    <Link href={paths.agent(slug, agent.handle)}>
      <AgentName agent={agent} />
    </Link>
  );
}
