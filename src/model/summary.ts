import { type Static, Type } from '@sinclair/typebox';
import { type Encoded, encode } from '../encoded.js';
import { oncePer, remembered } from '../memo.js';
import { Nullable, Numbers } from '../schema.js';
import type { ModelGeometry } from './geometry/model-geometry.js';
import type { ModelIndex } from './model-index.js';
import type { ObjectRow } from './rows.js';

export const ObjectSummary = Type.Object(
  {
    name: Type.String({ description: 'Its name in the scene, which for an IFC object is `IfcClass/Name`.' }),
    type: Type.String({ description: "Blender's object type. An IFC object without a body is an EMPTY." }),
    location: Numbers(3, "Its origin, in metres, in the model's own coordinates."),
    dimensions: Numbers(3, 'The size of its box along its own axes, in metres.'),
    ifc_class: Nullable(Type.String()),
    global_id: Nullable(Type.String()),
    bounds: Type.Optional(
      Nullable(Type.Object({ min: Numbers(3, 'Metres.'), max: Numbers(3, 'Metres.') }), {
        description: "With `include_bounds`: its box along the model's axes. Null without a body.",
      }),
    ),
  },
  { $id: 'ObjectSummary' },
);
export type ObjectSummary = Static<typeof ObjectSummary>;

export function summarise(index: ModelIndex, geometry: ModelGeometry, row: ObjectRow): Encoded<ObjectSummary> {
  return remembered(summariesOf(index), row.id, () => encode<ObjectSummary>(describe(index, geometry, row)));
}

const summariesOf = oncePer((_: ModelIndex) => new Map<number, Encoded<ObjectSummary>>());

export function summariseWithBounds(index: ModelIndex, geometry: ModelGeometry, row: ObjectRow): ObjectSummary {
  const placed = geometry.get(row.id);
  const box = placed?.hasBody ? [...placed.bounds] : undefined;
  return { ...describe(index, geometry, row), bounds: box ? { min: box.slice(0, 3), max: box.slice(3) } : null };
}

function describe(index: ModelIndex, geometry: ModelGeometry, row: ObjectRow): ObjectSummary {
  const placed = geometry.get(row.id);
  const box = placed?.hasBody ? placed.localBounds : undefined;
  return {
    name: index.nameOf(row),
    type: box ? 'MESH' : 'EMPTY',
    location: placed ? [...placed.matrix.subarray(12, 15)] : [0, 0, 0],
    dimensions: [0, 1, 2].map((axis) => (box ? (box[axis + 3] as number) - (box[axis] as number) : 0)),
    ifc_class: row.ifcClass,
    global_id: row.globalId,
  };
}
