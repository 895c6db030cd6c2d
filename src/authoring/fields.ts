import { type TArray, type TNumber, type TSchema, type TString, type TUnsafe, Type } from '@sinclair/typebox';
import { Dictionary } from '../schema.js';

/** Wider than any map projection, yet small enough for float64 to keep micrometres. */
const FARTHEST_METRES = 1e8;
const LONGEST_LABEL = 255;
const LONGEST_TEXT = 10_000;
const MOST_NAMES = 200;

export function label(description: string): TString {
  return Type.String({ minLength: 1, maxLength: LONGEST_LABEL, description });
}

export function coordinate(description?: string): TNumber {
  return Type.Number({ minimum: -FARTHEST_METRES, maximum: FARTHEST_METRES, ...(description && { description }) });
}

export function point(dimensions: 2 | 3, description: string): TArray<TNumber> {
  return Type.Array(coordinate(), { minItems: dimensions, maxItems: dimensions, description });
}

export function degrees(description: string): TNumber {
  return Type.Number({ minimum: -360, maximum: 360, description });
}

/** An object whose keys are the caller's own. */
export function byName<Value extends TSchema>(
  value: Value,
  description: string,
): TUnsafe<Record<string, Value['static']>> {
  return Dictionary(value, {
    propertyNames: { minLength: 1, maxLength: LONGEST_LABEL },
    maxProperties: MOST_NAMES,
    description,
  });
}

const scalars = [Type.String({ maxLength: LONGEST_TEXT }), Type.Number(), Type.Boolean()];

export const AttributeValue = Type.Union([...scalars, Type.Null()]);

export const PropertySets = byName(
  byName(
    Type.Union([...scalars, Type.Null(), Type.Array(Type.Union(scalars), { minItems: 1, maxItems: 1000 })]),
    'Values by property name.',
  ),
  'Values by set name, then property name, such as {"Pset_WallCommon": {"FireRating": "REI 60"}}. ' +
    "They are stored as given, in the file's own units. A standard property must suit its standard type. " +
    'A set named Qto_* holds quantities. null leaves a property without a value.',
);
