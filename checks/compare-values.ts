/** How far a number may be from the one expected under this key. */
export type Tolerance = (expected: number, key: string) => number;

/** Adds a line for each place where two JSON values differ, and returns how many single values it compared. */
export function compareValues(
  subject: string,
  actual: unknown,
  expected: unknown,
  differences: string[],
  tolerance: Tolerance = () => 0,
): number {
  const walk = (path: string[], got: unknown, wanted: unknown): number => {
    if (isContainer(got) && isContainer(wanted) && Array.isArray(got) === Array.isArray(wanted)) {
      const keys = [...new Set([...Object.keys(got), ...Object.keys(wanted)])];
      return keys.reduce((count, key) => count + walk([...path, key], got[key], wanted[key]), 0);
    }
    const agrees =
      typeof got === 'number' && typeof wanted === 'number'
        ? Math.abs(got - wanted) <= tolerance(wanted, path.at(-1) ?? '')
        : got === wanted;
    if (!agrees) differences.push(`${[subject, ...path].join(' › ')}: ${show(got)}, expected ${show(wanted)}`);
    return 1;
  };
  return walk([], actual, expected);
}

function isContainer(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null;
}

function show(value: unknown): string {
  return JSON.stringify(value)?.slice(0, 200) ?? 'nothing';
}
