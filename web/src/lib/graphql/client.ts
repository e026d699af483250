import { Client, fetchExchange } from "urql";
import { tabOrganisation } from "~/lib/organisation";

export function organisationHeaders(): Record<string, string> {
  const id = tabOrganisation();
  return id ? { "X-Nightdesk-Organisation": id } : {};
}

// There is no cache: the server says what changed, and views read it again.
export const client = new Client({
  url: "/graphql",
  exchanges: [fetchExchange],
  preferGetMethod: false,
  fetchOptions: () => ({ headers: { accept: "application/json", ...organisationHeaders() } }),
});
