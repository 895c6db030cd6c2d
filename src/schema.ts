import {
  type SchemaOptions,
  type Static,
  type TArray,
  type TNull,
  type TNumber,
  type TSchema,
  type TUnion,
  type TUnsafe,
  Type,
} from '@sinclair/typebox';

export function Nullable<Schema extends TSchema>(schema: Schema, options?: SchemaOptions): TUnion<[Schema, TNull]> {
  return Type.Union([schema, Type.Null()], options);
}

export function Choice<const Value extends string>(values: readonly Value[], description?: string): TUnsafe<Value> {
  return Type.Unsafe({ type: 'string', enum: values, description });
}

/** Callers may leave it out. Validation fills it in, so a handler always has it. */
export function Defaulted<Schema extends TSchema>(schema: Schema, value: Static<Schema>): Schema {
  return Type.Optional({ ...schema, default: value }) as unknown as Schema;
}

/** An object with any keys. It lists `properties`, because some OpenAPI importers insist. */
export function Dictionary<Schema extends TSchema>(
  values: Schema,
  options?: SchemaOptions,
): TUnsafe<Record<string, Static<Schema>>> {
  return Type.Unsafe({ type: 'object', properties: {}, additionalProperties: values, ...options });
}

export function Numbers(length: number, description?: string): TArray<TNumber> {
  return Type.Array(Type.Number(), { minItems: length, maxItems: length, description });
}
