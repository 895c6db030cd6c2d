export function countBy<Item>(items: Iterable<Item>, keyOf: (item: Item) => string): Map<string, number> {
  const counts = new Map<string, number>();
  for (const item of items) counts.set(keyOf(item), (counts.get(keyOf(item)) ?? 0) + 1);
  return counts;
}

/** Sorted by key, for a reply. */
export function tally<Item>(items: Iterable<Item>, keyOf: (item: Item) => string): Record<string, number> {
  return Object.fromEntries([...countBy(items, keyOf)].sort(([a], [b]) => compareText(a, b)));
}

/** The same order on every machine, whatever its locale. */
export function compareText(a: string, b: string): number {
  return a < b ? -1 : Number(a > b);
}
