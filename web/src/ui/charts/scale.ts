/** The smallest round number at or above `value` whose half is round too, for the top of an axis. */
export function roundCeiling(value: number) {
  if (!(value > 0)) return 1;
  const power = 10 ** Math.floor(Math.log10(value));
  const step = [1, 2, 4, 6, 8, 10].find((step) => step * power >= value) ?? 10;
  return step * power;
}

/** Where each value starts and how much it takes, as shares of their sum. */
export function shares(values: readonly number[], total = values.reduce((sum, value) => sum + value, 0)) {
  let start = 0;
  return values.map((value) => {
    const size = total > 0 ? value / total : 0;
    start += size;
    return { start: start - size, size };
  });
}

/** An SVG path through the values. It breaks where one is unknown, and a lone value is a dot. */
export function linePath(
  values: readonly (number | null)[],
  x: (index: number) => number,
  y: (value: number) => number,
) {
  return values
    .map((value, index) => {
      if (value === null) return "";
      const point = `${x(index).toFixed(2)} ${y(value).toFixed(2)}`;
      return (values[index - 1] ?? null) === null ? `M${point}h0` : `L${point}`;
    })
    .join("");
}
