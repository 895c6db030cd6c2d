import type { ModelIndex } from './model-index.js';

/** The index does not know what is cut into what, so these come after all that could hold them. */
const LATE = { IfcFeatureElement: 100, IfcDoor: 200, IfcWindow: 200 };

/** Orders products' ids for placing them. A host takes its dependants along, which would undo their own placing. */
export function hostsFirst(index: ModelIndex, a: number, b: number): number {
  return rankOf(index, a) - rankOf(index, b);
}

function rankOf(index: ModelIndex, id: number): number {
  const chain = new Set([index.objects.get(id)]);
  let rank = 0;
  for (const row of chain) {
    if (!row) continue;
    rank += Object.entries(LATE).find(([ifcClass]) => index.isA(row, ifcClass))?.[1] ?? 1;
    chain.add(index.relatingObject(row.id, 'aggregate') ?? index.relatingObject(row.id, 'container'));
  }
  return rank;
}
