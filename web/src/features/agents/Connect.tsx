import { KeyRound } from "lucide-react";
import { useEffect } from "react";
import { TokenFields, TokenList } from "~/features/tokens/TokenList";
import { useWorkspace } from "~/features/workspaces/workspace";
import { graphql, mutate } from "~/lib/graphql";
import { formatDateTime } from "~/lib/i18n";
import { useLiveQuery } from "~/lib/live";
import { useUrlFilters } from "~/lib/useUrlFilters";
import { Button } from "~/ui/Button";
import { Loaded } from "~/ui/Loaded";
import { Column, Section } from "~/ui/Page";
import { Secret, Snippet } from "~/ui/Snippet";
import { Tabs } from "~/ui/Tabs";
import type { Agent } from "./agent";
import styles from "./Connect.module.css";
import { freshToken } from "./freshToken";
import { t } from "./messages";
import { snippetsFor } from "./snippets";

const AgentTokens = graphql(
  `
  query AgentTokens($slug: String!, $handle: String!) {
    workspace(slug: $slug) { agent(name: $handle) { tokens { ...Token } } }
  }
`,
  [TokenFields],
);

const CreateToken = graphql(`
  mutation CreateAgentToken($input: AgentTokenCreateInput!) {
    agentTokenCreate(input: $input) { secret userErrors { field message } }
  }
`);

async function createToken(agentId: string) {
  const name = t.tokenName(formatDateTime(new Date().toISOString()));
  const { secret } = await mutate(CreateToken, { input: { agentId, name } });
  if (secret) freshToken.set({ agentId, secret });
}

export function Connect({ agent }: { agent: Agent }) {
  const { slug, viewerRole } = useWorkspace();
  const live = useLiveQuery(AgentTokens, { slug, handle: agent.handle }, ["ACCESS"]);
  const fresh = freshToken.useValue();
  useEffect(() => () => freshToken.set(null), []);

  const tokens = live.data?.workspace?.agent?.tokens;
  const wasRevoked = tokens?.every(({ lastCharacters }) => !fresh?.secret.endsWith(lastCharacters));
  const secret = fresh?.agentId === agent.id && !wasRevoked ? fresh.secret : undefined;
  const hint = viewerRole ? t.tokenHint : t.tokenNeedsOperator;
  const create = viewerRole && !agent.retiredAt && !secret && (
    <Button variant="primary" icon={KeyRound} onClick={() => createToken(agent.id)}>
      {t.newToken}
    </Button>
  );

  return (
    <Column>
      <Section title={t.token} hint={secret ? t.tokenFilledIn : hint} actions={create}>
        {secret && <Secret name={t.tokenNoun} text={secret} />}
      </Section>
      <SetUp agent={agent.handle} token={secret ?? "YOUR_TOKEN"} />
      {viewerRole && (
        <Section title={t.tokens}>
          <Loaded live={live}>{() => <TokenList tokens={tokens ?? []} />}</Loaded>
        </Section>
      )}
    </Column>
  );
}

function SetUp({ agent, token }: { agent: string; token: string }) {
  const way = useUrlFilters().choice("by", t.ways) ?? "mcp";
  const snippets = snippetsFor({ url: location.origin, token, agent })[way];
  const tabs = Object.entries(t.ways).map(([name, label]) => ({
    label,
    href: `?by=${name}`,
    current: name === way,
  }));

  return (
    <Section title={t.setUp}>
      <Tabs label={t.setUp} tabs={tabs} />
      <p className="faint">{t.wayHints[way]}</p>
      {Object.entries(snippets).map(([name, text]) => {
        const title = t.snippets[name as keyof typeof t.snippets];
        return (
          <div key={name} className={styles.step}>
            <h3>{title}</h3>
            <Snippet name={title} text={text} />
          </div>
        );
      })}
    </Section>
  );
}
