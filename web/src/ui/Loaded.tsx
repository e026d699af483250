import type { ReactNode } from "react";
import type { Live } from "~/lib/live";
import { ErrorState } from "./EmptyState";
import { Skeleton } from "./Skeleton";

/** Shows a skeleton, then the data or the error. Once there is data, a failed re-read does not take it away. */
export function Loaded<Data>({ live, children }: { live: Live<Data>; children: (data: Data) => ReactNode }) {
  if (live.data !== undefined) return children(live.data);
  return live.error ? <ErrorState error={live.error} onRetry={live.reread} /> : <Skeleton />;
}
