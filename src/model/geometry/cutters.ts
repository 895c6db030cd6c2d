import { IFCRELAGGREGATES, IFCRELVOIDSELEMENT } from 'web-ifc';
import type { StepReader } from './step-reader.js';

/** The openings that cut each product: its own, and those of any whole that it is a part of. */
export function cuttersByProduct(reader: StepReader): Map<number, Set<number>> {
  const cutters = new Map<number, Set<number>>();
  const voids = reader.ofType(IFCRELVOIDSELEMENT);
  if (voids.length === 0) return cutters;

  const partsOf = new Map<number | undefined, number[]>();
  for (const relation of reader.ofType(IFCRELAGGREGATES)) {
    const whole = relation.reference(4);
    partsOf.set(whole, relation.references(5).concat(partsOf.get(whole) ?? []));
  }
  for (const relation of voids) {
    const opening = relation.reference(5);
    if (opening === undefined) continue;
    const reached = new Set(relation.references(4));
    for (const id of reached) {
      cutters.set(id, (cutters.get(id) ?? new Set<number>()).add(opening));
      for (const part of partsOf.get(id) ?? []) reached.add(part);
    }
  }
  return cutters;
}
