import { distance } from 'fastest-levenshtein';

const LONGEST_NAME = 100;

/** The names that a caller who mistyped most likely meant. */
export function nearestNames(typed: string, known: Iterable<string>, count = 5): string[] {
  const wanted = typed.slice(0, LONGEST_NAME).toLowerCase();
  return [...known]
    .map((name) => ({ name, edits: distance(wanted, name.toLowerCase()) }))
    .sort((a, b) => a.edits - b.edits || a.name.length - b.name.length)
    .slice(0, count)
    .map(({ name }) => name);
}
