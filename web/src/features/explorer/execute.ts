import { getOperationAST, parse } from "graphql";
import { organisationHeaders } from "~/lib/graphql/client";
import { socket } from "~/lib/live/socket";

type Request = { query: string; variables?: Record<string, unknown> };

/** The server's reply as it came, errors included. */
export async function post(request: Request) {
  const response = await fetch("/graphql", {
    method: "POST",
    headers: { "content-type": "application/json", ...organisationHeaders() },
    body: JSON.stringify(request),
  });
  return response.json();
}

/** Gives a query's or a mutation's one result, or each event of a subscription until `signal` ends it. */
export async function execute(request: Request, signal: AbortSignal, onResult: (result: unknown) => void) {
  if (getOperationAST(parse(request.query))?.operation !== "subscription") {
    const result = await post(request);
    if (!signal.aborted) onResult(result);
    return;
  }
  const events = socket.iterate(request);
  signal.addEventListener("abort", () => events.return?.());
  for await (const event of events) onResult(event);
}
