import type { TadaDocumentNode } from "gql.tada";
import { query } from "~/lib/graphql";
import { type Live, useLive } from "./useLive";
import { useSubscription } from "./useSubscription";

type Operation<Data> = TadaDocumentNode<Data, Record<string, never>>;

/** A small view whose subscription sends its whole state. The query gives the same fields while the socket is down. */
export function useLiveState<Data>(key: string, read: Operation<Data>, follow: Operation<Data>): Live<Data> {
  const { update, ...live } = useLive<Data>(key, [], () => query(read, {}));
  useSubscription(follow, {}, (state) => update(async () => state));
  return live;
}
