import { type ComponentType, type ReactNode, useEffect, useState } from "react";

/**
 * Like React's `lazy`, without Suspense: React keeps a Suspense fallback up for at least 300 ms,
 * which is far longer than a chunk takes to arrive. A failure goes to the nearest error boundary.
 */
export function lazy<Props extends object>(
  load: () => Promise<{ default: ComponentType<Props> }>,
  fallback?: ReactNode,
) {
  let Loaded: ComponentType<Props> | undefined;

  async function fetchChunk() {
    Loaded = (await load()).default;
  }

  function Lazy(props: Props) {
    const [outcome, setOutcome] = useState<Error | "loaded" | undefined>(Loaded && "loaded");
    useEffect(() => void fetchChunk().then(() => setOutcome("loaded"), setOutcome), []);
    if (outcome instanceof Error) throw outcome;
    return Loaded ? <Loaded {...props} /> : fallback;
  }

  /** Fetches the chunk ahead of need. If that fails, rendering tries again. */
  Lazy.preload = () => void fetchChunk().catch(() => {});
  return Lazy;
}
