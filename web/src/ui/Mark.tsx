/** The moon over a desk. It is the favicon's own file, so that the two cannot drift apart. */
export function Mark({ size = 22 }: { size?: number }) {
  return <img src="/favicon.svg" alt="" width={size} height={size} />;
}
