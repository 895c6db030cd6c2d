import { type Static, Type } from '@sinclair/typebox';
import { AttributeValue, byName, degrees, label, PropertySets, point } from './fields.js';

const Classification = Type.Object(
  {
    system: label('The name of the system, such as Uniclass. An unknown name adds it to the model.'),
    code: label('The code in that system, such as EF_25_10.'),
    name: Type.Optional(label('The title of the code, used if the model does not have that code yet.')),
  },
  { additionalProperties: false, description: "Replaces the element's other codes of the same system." },
);

/** What edit_elements does to each element. */
export const EditSpec = Type.Partial(
  Type.Object({
    attributes: byName(
      AttributeValue,
      'Values by IFC attribute name, such as {"Name": "Door 1", "Tag": null}. null clears one. ' +
        'GlobalId, and attributes that hold entities or lists, cannot be set.',
    ),
    properties: PropertySets,
    remove_properties: byName(
      Type.Array(label('A property name.'), { maxItems: 1000 }),
      "Property names by set name. An empty list removes the whole set. What comes from the element's type can be " +
        'overridden with `properties`, but not removed.',
    ),
    type: label(
      'The GlobalId or Name of a type. An unknown name makes a new type. A shape or layers that came from the old ' +
        "type become the new type's, if it has any.",
    ),
    material: label('The name of the one material that the element is made of. An unknown name makes a new material.'),
    classification: Classification,
    storey: label('The GlobalId or Name of the storey that holds the element. The element does not move.'),
  }),
  { additionalProperties: false },
);
export type EditSpec = Static<typeof EditSpec>;

export const TransformSpec = Type.Partial(
  Type.Object({
    translate: point(3, 'Metres to move along world [x, y, z], after any rotation.'),
    rotate: degrees('Degrees to turn about the vertical, anticlockwise as seen from above.'),
    pivot: point(2, "World [x, y] to turn about, in metres. Default: each element's own origin."),
  }),
  { additionalProperties: false },
);
export type TransformSpec = Static<typeof TransformSpec>;

export const SearchIfcApiInput = Type.Object(
  {
    query: Type.Optional(
      Type.String({ maxLength: 200, description: 'Words to look for, such as "assign group". Default: list all.' }),
    ),
  },
  { additionalProperties: false },
);
export type SearchIfcApiInput = Static<typeof SearchIfcApiInput>;

export const CallIfcApiInput = Type.Object(
  {
    name: label('The function, as search_ifc_api lists it, such as group.add_group.'),
    arguments: Type.Optional(
      byName(
        Type.Unknown(),
        'Arguments by name, without `file`, nested at most 16 deep. An entity is {"global_id": "…"} or {"id": 12}, ' +
          'or just the GlobalId or id where the parameter takes only entities. A matrix is four rows of four numbers. ' +
          'A value of a chosen type is {"ifc_type": "IfcLengthMeasure", "value": 2.5}. Units are as the function ' +
          'documents them. A change to a shared set, type or material shows on all that share it.',
      ),
    ),
  },
  { additionalProperties: false },
);
export type CallIfcApiInput = Static<typeof CallIfcApiInput>;
