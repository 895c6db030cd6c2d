import { compareValues, type Tolerance } from './compare-values.js';
import { type TotalsByClass, totalsByClass, totalsByStorey } from './quantity-sums.js';
import type { Bounds, Reference, ReferenceProduct } from './reference.js';

/** Calls a tool in the session that holds the model. */
export type CallTool = <T>(name: string, input: object) => Promise<T>;

interface Element {
  name: string;
  ifc_class: string;
  global_id: string;
  location: number[];
  bounds?: Bounds | null;
}

/** In metres. */
const LOCATION_TOLERANCE = 0.0001;
const BOX_TOLERANCE = 0.01;
const BOX_TOLERANCE_OF_SIZE = 0.005;
/** Sums are rounded to four decimals, and their order of addition shows in the last digits of a large one. */
const SUM_TOLERANCE = 0.0001;
const SUM_TOLERANCE_OF_SIZE = 1e-12;
const SETS_A_CALL = 100;

/** Compares a session's answers with the reference of its model. */
export class Comparison {
  readonly differences: string[] = [];
  /** How many things of each kind were compared, so that a check of nothing cannot pass unnoticed. */
  readonly compared = { products: 0, members: 0, values: 0, sums: 0, boxes: 0 };
  private readonly pairs: [ReferenceProduct, Element][] = [];

  constructor(
    private readonly reference: Reference,
    private readonly call: CallTool,
  ) {}

  async run(): Promise<void> {
    await this.compareProducts();
    for (const [product, element] of this.pairs) this.compareGeometry(product, element);
    await this.compareClassCounts();
    await this.compareStoreys();
    await this.compareSets();
    await this.compareSums();
  }

  /** Products that share a GlobalId are paired in the order of the file, which is that of the list. */
  private async compareProducts(): Promise<void> {
    const listed = new Map<string, Element[]>();
    for (const element of await this.list({ include_bounds: true })) {
      listed.set(element.global_id, [...(listed.get(element.global_id) ?? []), element]);
    }
    for (const product of this.reference.products.toSorted((a, b) => a.step_id - b.step_id)) {
      const element = listed.get(product.global_id)?.shift();
      this.expect(`class of ${label(product)}`, element?.ifc_class, product.classes[0]);
      if (element) this.pairs.push([product, element]);
      this.compared.products++;
    }
    for (const { global_id, ifc_class } of [...listed.values()].flat()) {
      this.expect(`class of ${global_id}`, ifc_class, undefined);
    }
  }

  private compareGeometry(product: ReferenceProduct, element: Element): void {
    this.expect(`location of ${label(product)}`, element.location, product.location, () => LOCATION_TOLERANCE);
    const { bounds } = product;
    if (bounds === undefined) return;
    this.expect(`box of ${label(product)}`, element.bounds ?? null, bounds, (_, axis) => {
      const size = (bounds?.max[Number(axis)] ?? 0) - (bounds?.min[Number(axis)] ?? 0);
      return BOX_TOLERANCE + BOX_TOLERANCE_OF_SIZE * size;
    });
    if (bounds) this.compared.boxes++;
  }

  private async compareClassCounts(): Promise<void> {
    const { products } = this.reference;
    const count = (name: string): number => products.filter(({ classes }) => classes.includes(name)).length;
    const info = await this.call<{ entity_counts: Record<string, number> }>('get_ifc_project_info', {});
    for (const [name, total] of Object.entries(info.entity_counts)) this.expect(`count of ${name}`, total, count(name));
    // The classes above IfcProduct also hold types and the project.
    for (const name of new Set(
      products.flatMap(({ classes }) => classes.slice(0, classes.indexOf('IfcProduct') + 1)),
    )) {
      const { total } = await this.call<{ total: number }>('list_elements', { ifc_class: name, limit: 1 });
      this.expect(`listed total of ${name}`, total, count(name));
    }
  }

  private async compareStoreys(): Promise<void> {
    const idByName = new Map(this.pairs.map(([product, element]) => [element.name, product.step_id]));
    const productIds = new Set(this.reference.products.map(({ step_id }) => step_id));
    for (const { step_id, members: related } of this.reference.storeys) {
      // Some exporters put groups, such as electrical circuits, in a storey. Only products can be members.
      const members = related.filter((id) => productIds.has(id));
      const storey = this.reference.products.find((product) => product.step_id === step_id) as ReferenceProduct;
      const listed = await this.list({ storey: this.sharesGlobalId(storey) ? storey.name : storey.global_id });
      const asSet = (ids: unknown[]): object => Object.fromEntries(ids.map((id) => [`#${id}`, 'a member']));
      this.expect(`storey ${label(storey)}`, asSet(listed.map(({ name }) => idByName.get(name))), asSet(members));
      this.compared.members += members.length;
    }
  }

  private async compareSets(): Promise<void> {
    for (let offset = 0; offset < this.pairs.length; offset += SETS_A_CALL) {
      const page = this.pairs.slice(offset, offset + SETS_A_CALL);
      // By name, since a GlobalId may be shared, even with something that is not a product.
      const names = page.map(([, element]) => element.name);
      const { results } = await this.call<{ results: Record<string, unknown>[] }>('get_psets', { names });
      page.forEach(([product], row) => {
        for (const kind of ['property_sets', 'quantity_sets'] as const) {
          this.compared.values += this.expect(`${kind} of ${label(product)}`, results[row]?.[kind], product[kind]);
        }
      });
    }
  }

  private async compareSums(): Promise<void> {
    // A storey has no storey of its own, so its quantities are compared in the totals only.
    const classes = [...new Set(this.reference.products.map((product) => product.classes[0] as string))];
    const belowStoreys = classes.filter((name) => name !== 'IfcBuildingStorey');
    if (belowStoreys.length === 0) return;
    const tolerance = (sum: number): number => SUM_TOLERANCE + SUM_TOLERANCE_OF_SIZE * Math.abs(sum);

    const all = await this.call<{ classes: TotalsByClass }>('get_quantities', { ifc_classes: classes });
    const expected = totalsByClass(this.reference.products, classes);
    this.expect('totals', essentials(all.classes), expected, tolerance);
    this.compared.sums += Object.values(expected).flatMap(({ quantities }) => Object.keys(quantities)).length;

    const input = { ifc_classes: belowStoreys, by_storey: true };
    const { by_storey } = await this.call<{ by_storey: Record<string, TotalsByClass> }>('get_quantities', input);
    const byStorey = mapValues(by_storey, essentials);
    this.expect('totals by storey', byStorey, totalsByStorey(this.reference, belowStoreys), tolerance);
  }

  private sharesGlobalId(product: ReferenceProduct): boolean {
    return this.reference.products.some((other) => other !== product && other.global_id === product.global_id);
  }

  private async list(filter: object): Promise<Element[]> {
    const all: Element[] = [];
    for (;;) {
      const input = { ...filter, limit: 1000, offset: all.length };
      const { elements, truncated } = await this.call<{ elements: Element[]; truncated: boolean }>(
        'list_elements',
        input,
      );
      all.push(...elements);
      if (!truncated || elements.length === 0) return all;
    }
  }

  private expect(subject: string, actual: unknown, expected: unknown, tolerance?: Tolerance): number {
    return compareValues(subject, actual, expected, this.differences, tolerance);
  }
}

function label(product: ReferenceProduct): string {
  return `#${product.step_id} ${product.classes[0]} ${product.global_id}`;
}

/** Without the fields that the reference has no opinion on, such as the labels of units. */
function essentials(byClass: TotalsByClass): TotalsByClass {
  return mapValues(byClass, ({ count, quantities }) => ({
    count,
    quantities: mapValues(quantities, ({ sum, elements }) => ({ sum, elements })),
  }));
}

function mapValues<T>(record: Record<string, T>, change: (value: T) => T): Record<string, T> {
  return Object.fromEntries(Object.entries(record).map(([key, value]) => [key, change(value)]));
}
