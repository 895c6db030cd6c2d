import type { Reference, ReferenceProduct } from './reference.js';

interface Totals {
  count: number;
  quantities: Record<string, { sum: number; elements: number }>;
}

export type TotalsByClass = Record<string, Totals>;

/** For each class, subclasses included, how many of the products belong to it and what their quantities add up to. */
export function totalsByClass(products: ReferenceProduct[], classes: string[]): TotalsByClass {
  const byClass: TotalsByClass = {};
  for (const name of classes) {
    const members = products.filter((product) => product.classes.includes(name));
    const quantities = new Map<string, { sum: number; elements: number }>();
    for (const [quantity, value] of members.flatMap((product) => Object.entries(product.quantities))) {
      const { sum, elements } = quantities.get(quantity) ?? { sum: 0, elements: 0 };
      quantities.set(quantity, { sum: sum + value, elements: elements + 1 });
    }
    if (members.length > 0) byClass[name] = { count: members.length, quantities: Object.fromEntries(quantities) };
  }
  return byClass;
}

/** The same for each storey, under the key that `get_quantities` documents. A product counts in one storey only. */
export function totalsByStorey({ products, storeys }: Reference, classes: string[]): Record<string, TotalsByClass> {
  const storeyProducts = products.filter((product) => product.classes.includes('IfcBuildingStorey'));
  const keyById = new Map<number, string>();
  // Where one storey lies within another, the inner one has fewer members, and so has the last word.
  for (const { step_id, members } of storeys.toSorted((a, b) => b.members.length - a.members.length)) {
    const { name, global_id } = storeyProducts.find((storey) => storey.step_id === step_id) as ReferenceProduct;
    const isShared = storeyProducts.filter((storey) => storey.name === name).length > 1;
    for (const member of members) keyById.set(member, name ? (isShared ? `${name} (${global_id})` : name) : global_id);
  }
  const keyOf = (product: ReferenceProduct): string => keyById.get(product.step_id) ?? '(no storey)';
  const totals = [...new Set(products.map(keyOf))].map((key): [string, TotalsByClass] => {
    const members = products.filter((product) => keyOf(product) === key);
    return [key, totalsByClass(members, classes)];
  });
  return Object.fromEntries(totals.filter(([, byClass]) => Object.keys(byClass).length > 0));
}
