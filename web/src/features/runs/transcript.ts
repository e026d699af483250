type Placed = { seq: number; startedAt: string; spanId: string | null; parentSpanId: string | null };

/** Steps as they are read: spans under their parents, by when they began. Other runs keep their own order. */
export function outline<Step extends Placed>(steps: readonly Step[]): { step: Step; depth: number }[] {
  const spans = new Set(steps.map((step) => step.spanId));
  spans.delete(null);
  if (spans.size === 0) return steps.map((step) => ({ step, depth: 0 }));

  const children = new Map<string | null, Step[]>();
  const timed = steps.map((step) => ({ step, at: Date.parse(step.startedAt) }));
  for (const { step } of timed.sort((a, b) => b.at - a.at || b.step.seq - a.step.seq)) {
    const parent = spans.has(step.parentSpanId) ? step.parentSpanId : null;
    const siblings = children.get(parent) ?? [];
    siblings.push(step);
    children.set(parent, siblings);
  }

  const rows = [];
  // Spans whose parents form a loop are under no top, and come last.
  for (const top of [null, ...children.keys()]) {
    const waiting = (children.get(top) ?? []).map((step) => ({ step, depth: 0 }));
    children.delete(top);
    for (let row = waiting.pop(); row; row = waiting.pop()) {
      rows.push(row);
      if (row.step.spanId === null) continue;
      for (const step of children.get(row.step.spanId) ?? []) waiting.push({ step, depth: row.depth + 1 });
      children.delete(row.step.spanId);
    }
  }
  return rows;
}
