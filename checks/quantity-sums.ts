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

/** The same for each storey, under the key that `get_quantities` gives it. Nested storeys each count their members. */
export function totalsByStorey({ products, storeys }: Reference, classes: string[]): Record<string, TotalsByClass> {
  const storeyProducts = products.filter((product) => product.classes.includes('IfcBuildingStorey'));
  const groups = storeys.map(({ step_id, members }): [string, Set<number>] => {
    const { name, global_id } = storeyProducts.find((storey) => storey.step_id === step_id) as ReferenceProduct;
    const isShared = storeyProducts.filter((storey) => storey.name === name).length > 1;
    return [name ? (isShared ? `${name} (${global_id})` : name) : global_id, new Set(members)];
  });
  const outside = products.map(({ step_id }) => step_id).filter((id) => !groups.some(([, ids]) => ids.has(id)));
  groups.push(['(no storey)', new Set(outside)]);
  const totals = groups.map(([key, ids]): [string, TotalsByClass] => {
    const members = products.filter(({ step_id }) => ids.has(step_id));
    return [key, totalsByClass(members, classes)];
  });
  return Object.fromEntries(totals.filter(([, byClass]) => Object.keys(byClass).length > 0));
}
