type Stackable = { signature: string };

/** Puts the same issue from several agents on one card, where the newest of them stands. */
export function stacksOf<Issue extends Stackable>(issues: Issue[]) {
  const stacks = new Map<string, { issue: Issue; twins: Issue[] }>();
  for (const issue of issues) {
    const stack = stacks.get(issue.signature);
    if (stack) stack.twins.push(issue);
    else stacks.set(issue.signature, { issue, twins: [] });
  }
  return [...stacks.values()];
}
