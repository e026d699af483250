// Follows the Inbox, files an issue, reads it back, and prints what it saw.
import { ApolloClient, ApolloLink, gql, HttpLink, InMemoryCache } from "@apollo/client";
import { GraphQLWsLink } from "@apollo/client/link/subscriptions";
import { createClient } from "graphql-ws";
import { firstValueFrom, shareReplay, skipWhile } from "rxjs";

const uri = `${process.env.NIGHTDESK_URL}/graphql`;
const headers = { Authorization: `Bearer ${process.env.NIGHTDESK_TOKEN}` };
const socket = createClient({ url: uri.replace("http", "ws"), connectionParams: headers });
const client = new ApolloClient({
  cache: new InMemoryCache(),
  link: ApolloLink.split(
    (operation) => operation.operationType === "subscription",
    new GraphQLWsLink(socket),
    new HttpLink({ uri, headers }),
  ),
});

const inbox = client.subscribe({ query: gql`subscription { inbox { issueCount } }` }).pipe(shareReplay(1));
const before = await firstValueFrom(inbox);
const filed = await client.mutate({
  mutation: gql`mutation File($input: IssueReportInput!) { issueReport(input: $input) { issue { id } } }`,
  variables: { input: { agent: "Sentinel", summary: "The disk is full", detail: "At 02:00.", kind: "OTHER" } },
});
const after = await firstValueFrom(inbox.pipe(skipWhile((event) => event.data?.inbox.issueCount === 0)));
const read = await client.query({
  query: gql`query Read($id: ID!) { issue(id: $id) { id summary } }`,
  variables: { id: filed.data.issueReport.issue.id },
});
const refusal = await client.query({ query: gql`{ nothing }` }).catch((error) => error);

const counts = [before, after].map((event) => event.data.inbox.issueCount);
console.log(JSON.stringify({ counts, summary: read.data.issue.summary, code: refusal.errors[0].extensions.code }));
await socket.dispose();
