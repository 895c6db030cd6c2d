import { readSync } from 'node:fs';
import { type IfcAPI, InheritanceDef, type LoaderSettings, REAL, REF, SchemaNames } from 'web-ifc';

/** An attribute as web-ifc reads it. Numbers come as text, and are written from `internalValue`. */
type Attribute = { type: number; value: string | number; internalValue?: number } | Attribute[] | null | undefined;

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

  /** NaN where the attribute is absent. */
  number(position: number): number {
    return Number(this.text(position));
  }

  /** The ids that an attribute refers to, whether it holds none, one or a list. */
  references(position: number): number[] {
    return referencesIn(this.attributes.at(position), []);
  }

  reference(position: number): number | undefined {
    return this.references(position)[0];
  }
}

export function referenceTo(id: number | undefined): Attribute {
  return id === undefined ? null : { type: REF, value: id };
}

export function real(value: number): Attribute {
  return { type: REAL, value, internalValue: value };
}

function referencesIn(attribute: Attribute, ids: number[]): number[] {
  if (Array.isArray(attribute)) for (const member of attribute) referencesIn(member, ids);
  else if (attribute?.type === REF) ids.push(attribute.value as number);
  return ids;
}

const SETTINGS: LoaderSettings = {
  TAPE_SIZE: 16 * 2 ** 20,
  // It counts points, and the last repeats the first. Twelve sides put a vertex on both axes, so a circle has its width.
  CIRCLE_SEGMENTS: 13,
};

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
    return this.getAll(this.idsOfType(type));
  }

  idsOfType(type: number): number[] {
    const vector = this.api.GetLineIDsWithType(this.modelId, type, true);
    const ids = [...vector];
    release(vector);
    return ids;
  }

  /** Adds or replaces a line, in web-ifc's copy of the model only. */
  write(type: number, attributes: Attribute[], id = this.api.GetMaxExpressID(this.modelId) + 1): number {
    this.api.WriteRawLineData(this.modelId, { ID: id, type, arguments: attributes });
    return id;
  }

  close(): void {
    this.api.CloseModel(this.modelId);
  }
}

/** web-ifc's vectors live in its own memory until deleted, though their declared type does not say so. */
export function release(vector: object): void {
  (vector as { delete(): void }).delete();
}
