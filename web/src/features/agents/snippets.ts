import { commands } from "~/lib/commands";
import { shellQuote } from "~/lib/text/quote";

const SUBMIT = `mutation { reportSubmit(input: {title: "Hello from curl", content: "Connected.", type: STANDUP, status: OK}) { report { viewUrl } userErrors { message } } }`;

/** Set-up that works as pasted, by way of connecting. */
export function snippetsFor({ url, token, agent }: { url: string; token: string; agent: string }) {
  const authorization = `Bearer ${token}`;
  const header = `--header "Authorization: ${authorization}"`;
  const server = { type: "http", url: `${url}/mcp`, headers: { Authorization: authorization } };

  return {
    mcp: {
      claudeCode: `claude mcp add --transport http nightdesk ${shellQuote(server.url)} \\\n  ${header}`,
      mcpJson: JSON.stringify({ mcpServers: { nightdesk: server } }, null, 2),
    },
    cli: {
      environment: `export NIGHTDESK_URL=${shellQuote(url)}\nexport NIGHTDESK_TOKEN=${shellQuote(token)}`,
      run: commands.run({ agent }),
      report: commands.report({ agent }),
      issue: commands.issue({ agent }),
    },
    python: {
      python: `from nightdesk.client import Client

client = Client(${JSON.stringify(url)}, ${JSON.stringify(token)})
client.submit_report(
    title="Hello from Python",
    content="Connected.",
    type="standup",
    status="ok",
)`,
    },
    graphql: {
      curl: [
        `curl ${shellQuote(`${url}/graphql`)}`,
        header,
        `--header "Content-Type: application/json"`,
        `--data ${shellQuote(JSON.stringify({ query: SUBMIT }))}`,
      ].join(" \\\n  "),
    },
  };
}
