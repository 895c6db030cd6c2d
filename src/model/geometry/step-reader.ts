import { readSync } from 'node:fs';
import { type IfcAPI, InheritanceDef, type LoaderSettings, REF, SchemaNames } from 'web-ifc';

/** An attribute as web-ifc reads it. Numbers come as text. */
type Attribute = { type: number; value: string | number } | Attribute[] | null | undefined;

/** One line of the file. Attributes go by position; web-ifc leaves derived ones (`*`) out of the count. */
export class Entity {
  constructor(
    readonly id: number,
    readonly type: number,
    readonly attributes: Attribute[],
  ) {}

  text(position: number): string | undefined {
    const attribute = this.attributes.at(position);
    return attribute && !Array.isArray(attribute) ? String(attribute.value) : undefined;
  }

  /** The ids that an attribute refers to, whether it holds none, one or a list. */
  references(position: number): number[] {
    return referencesIn(this.attributes.at(position), []);
  }

  reference(position: number): number | undefined {
    return this.references(position)[0];
  }
}

function referencesIn(attribute: Attribute, ids: number[]): number[] {
  if (Array.isArray(attribute)) for (const member of attribute) referencesIn(member, ids);
  else if (attribute?.type === REF) ids.push(attribute.value as number);
  return ids;
}

const SETTINGS: LoaderSettings = { TAPE_SIZE: 16 * 2 ** 20 };

/** A model open in web-ifc, read line by line. The descriptor must stay open for as long as the model is. */
export class StepReader {
  readonly modelId: number;
  private readonly subtypes: Record<number, number[] | undefined>;

  constructor(
    readonly api: IfcAPI,
    descriptor: number,
  ) {
    let chunk = Buffer.alloc(0);
    this.modelId = api.OpenModelFromCallback((offset, size) => {
      if (chunk.length < size) chunk = Buffer.allocUnsafe(size);
      return chunk.subarray(0, readSync(descriptor, chunk, 0, size, offset));
    }, SETTINGS);
    if (this.modelId < 0) throw new Error('web-ifc refused the file.');
    const schema = api.GetModelSchema(this.modelId).toUpperCase();
    this.subtypes = InheritanceDef[SchemaNames.findIndex((names) => names?.includes(schema))];
  }

  /** 0 for an id that the file lacks. */
  typeOf(id: number): number {
    return this.api.GetLineType(this.modelId, id);
  }

  /** The given classes and all their subclasses in this file's schema. */
  family(...types: number[]): Set<number> {
    return new Set(types.flatMap((type) => [type, ...(this.subtypes[type] ?? [])]));
  }

  /** Undefined for a reference that is absent or leads nowhere. */
  get(id: number | undefined): Entity | undefined {
    return id === undefined ? undefined : this.getAll([id])[0];
  }

  getAll(ids: number[]): Entity[] {
    return this.api
      .GetRawLinesData(this.modelId, ids)
      .filter((line) => line?.ID)
      .map((line) => new Entity(line.ID, line.type, line.arguments));
  }

  ofType(type: number): Entity[] {
    const vector = this.api.GetLineIDsWithType(this.modelId, type, true);
    const ids = [...vector];
    release(vector);
    return this.getAll(ids);
  }

  /** Changes web-ifc's copy of the model only. */
  setReferences(entity: Entity, position: number, ids: number[]): void {
    const attributes = entity.attributes.map((_, at) =>
      at === position ? ids.map((value) => ({ type: REF, value })) : null,
    );
    this.api.WriteRawLineData(this.modelId, { ID: entity.id, type: entity.type, arguments: attributes });
  }

  close(): void {
    this.api.CloseModel(this.modelId);
  }
}

/** web-ifc's vectors live in its own memory until deleted, though their declared type does not say so. */
export function release(vector: object): void {
  (vector as { delete(): void }).delete();
}
