import * as Ifc from 'web-ifc';
import { type Entity, referenceTo, type StepReader } from './step-reader.js';

export interface Body {
  /** The solids and surfaces that it is made of, found through maps, sets and boolean operations. */
  items: Item[];
}

export interface Item {
  id: number;
  type: number;
}

/** Identifiers that stand in where a product has no `Body`. kernel.py follows the same rule for the kernel. */
const STAND_INS = new Set(['body-fallback', 'facetation', 'mesh', '']);
const DEEPEST_NESTING = 200;

/** Finds the body of each product, and hides its other representations from web-ifc, which would mesh them all. */
export class Bodies {
  private readonly byDefinition = new Map<number, Body | undefined>();
  private readonly itemsWithin = new Map<number, Item[]>();
  private readonly linework: Set<number>;
  /** For each class that only holds other items, the positions of the attributes that hold them. */
  private readonly holders = new Map<number, number[]>();

  constructor(private readonly reader: StepReader) {
    this.linework = reader.family(
      Ifc.IFCCURVE,
      Ifc.IFCPOINT,
      Ifc.IFCGEOMETRICCURVESET,
      Ifc.IFCBOUNDINGBOX,
      Ifc.IFCTEXTLITERAL,
      Ifc.IFCANNOTATIONFILLAREA,
      Ifc.IFCSTYLEDITEM,
    );
    const holders: [number, number[]][] = [
      [Ifc.IFCMAPPEDITEM, [0]],
      [Ifc.IFCREPRESENTATIONMAP, [1]],
      [Ifc.IFCSHAPEMODEL, [3]],
      [Ifc.IFCGEOMETRICSET, [0]],
      [Ifc.IFCCSGSOLID, [0]],
      [Ifc.IFCBOOLEANRESULT, [1, 2]],
    ];
    for (const [base, positions] of holders) for (const type of reader.family(base)) this.holders.set(type, positions);
  }

  of(product: Entity): Body | undefined {
    const id = product.reference(6);
    if (id === undefined) return undefined;
    if (!this.byDefinition.has(id)) this.byDefinition.set(id, this.isolate(this.reader.get(id)));
    return this.byDefinition.get(id);
  }

  private isolate(definition: Entity | undefined): Body | undefined {
    if (!definition) return undefined;
    const all = this.reader.getAll(definition.references(2));
    const solid = (isWanted: (identifier: string) => boolean): Entity[] =>
      all.filter(
        (representation) =>
          representation.type === Ifc.IFCSHAPEREPRESENTATION &&
          isWanted(representation.text(1)?.toLowerCase() ?? '') &&
          this.itemsOf(representation, 0).length > 0,
      );
    let chosen = solid((identifier) => identifier === 'body');
    if (chosen.length === 0) chosen = solid((identifier) => STAND_INS.has(identifier));
    if (chosen.length === 0) return undefined;
    if (chosen.length < all.length) {
      this.reader.write(definition.type, [null, null, chosen.map(({ id }) => referenceTo(id))], definition.id);
    }
    return { items: chosen.flatMap((representation) => this.itemsOf(representation, 0)) };
  }

  private itemsOf(holder: Entity, depth: number): Item[] {
    let items = this.itemsWithin.get(holder.id);
    if (items) return items;
    if (depth > DEEPEST_NESTING) throw new Error(`#${holder.id} is nested more than ${DEEPEST_NESTING} deep.`);
    const members = (this.holders.get(holder.type) ?? []).flatMap((position) => holder.references(position));
    items = [...new Set(members.flatMap((id) => this.itemsAt(id, depth + 1)))];
    this.itemsWithin.set(holder.id, items);
    return items;
  }

  private itemsAt(id: number, depth: number): Item[] {
    const known = this.itemsWithin.get(id);
    if (known) return known;
    const type = this.reader.typeOf(id);
    if (this.linework.has(type)) return [];
    const holder = this.holders.has(type) ? this.reader.get(id) : undefined;
    return holder ? this.itemsOf(holder, depth) : [{ id, type }];
  }
}
