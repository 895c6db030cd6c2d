import { type Static, type TNumber, Type } from '@sinclair/typebox';
import { Choice } from '../schema.js';
import { coordinate, degrees, label, PropertySets, point } from './fields.js';

const MOST_ELEMENTS = 1000;
const LONGEST_METRES = 10_000;

function size(description: string, minimum = 0.001): TNumber {
  return Type.Number({ minimum, maximum: LONGEST_METRES, description });
}

const elevation = coordinate("Storey: height of its floor above the building's origin, in metres.");

const Georeference = Type.Object(
  {
    crs: label('The projected reference system, such as EPSG:27700.'),
    eastings: coordinate("Map easting of the model's (0, 0, 0), in metres."),
    northings: coordinate("Map northing of the model's (0, 0, 0), in metres."),
    height: Type.Optional(coordinate("Height of the model's (0, 0, 0) above the datum, in metres. Default 0.")),
    rotation: Type.Optional(degrees("Degrees anticlockwise from map east to the model's x axis. Default 0.")),
  },
  { additionalProperties: false, description: 'Where the model lies on a map. Not for IFC2X3.' },
);

export const ProjectSpec = Type.Object(
  {
    name: Type.Optional(label('Name of the project. Default "Project".')),
    schema: Type.Optional(Choice(['IFC2X3', 'IFC4', 'IFC4X3'], 'Default IFC4.')),
    length_unit: Type.Optional(
      Choice(
        ['metre', 'millimetre', 'foot', 'inch'],
        'The unit that the file stores. Default metre. Areas and volumes are in its square and cube, except that ' +
          'millimetre goes with square and cubic metres. Geometry in calls is always in metres.',
      ),
    ),
    site_name: Type.Optional(label('Default "Site".')),
    building_name: Type.Optional(label('Default "Building".')),
    origin: Type.Optional(point(3, 'World [x, y, z] of the site and the building, in metres. Default [0, 0, 0].')),
    storeys: Type.Optional(
      Type.Array(Type.Object({ name: label('Name of the storey.'), elevation }, { additionalProperties: false }), {
        maxItems: 500,
        description: 'The storeys to start with. Default none.',
      }),
    ),
    georeference: Type.Optional(Georeference),
  },
  { additionalProperties: false },
);
export type ProjectSpec = Static<typeof ProjectSpec>;

const optionalElementFields = Type.Partial(
  Type.Object({
    ref: label('A name of your choice, which later elements of this call can give as `storey` or `wall`.'),
    name: label('Default: the kind, such as "Wall".'),
    storey: label(
      'The ref, GlobalId or Name of the storey. Needed unless the model has just one. ' +
        'Not for doors and windows, which take the storey of their wall.',
    ),
    building: label('Storey: the GlobalId or Name of its building. Needed only if the model has several.'),
    elevation,
    start: point(
      2,
      'Wall, beam: world [x, y] where the centre line starts, in metres. Roof: where the ridge starts, seen from ' +
        'above. Walls whose centre lines end on one another are joined without gap or overlap.',
    ),
    end: point(2, 'Wall, beam, roof: world [x, y] where that line ends.'),
    outline: Type.Array(point(2, 'World [x, y], in metres.'), {
      minItems: 3,
      maxItems: 1000,
      description: 'Slab, space: the corners in order, either way round.',
    }),
    position: point(2, 'Column: world [x, y] of its centre, in metres.'),
    z: coordinate(
      "Metres above the storey's floor of: the foot of a wall, column, space or door; the sill of a window; the " +
        'underside of a beam; the top of a slab; the underside of a roof at the edges of its `width`. ' +
        'Default 0, or 0.9 for a window.',
    ),
    height: size('Metres. Needed for a wall, column or space. Default for a beam 0.3, door 2.1, window 1.2.'),
    width: size(
      'Metres. Needed for a roof: its span without the overhang. Default for a column 0.3, beam 0.2, door 0.9, ' +
        'window 1.2.',
    ),
    thickness: size('Wall, slab, roof: metres. Default 0.2.'),
    gable_height: size('Wall: metres by which its top rises to a peak at its middle, to meet a roof. Default 0.', 0),
    pitch: Type.Number({ minimum: 1, maximum: 80, description: 'Roof: slope of both sides in degrees. Default 35.' }),
    overhang: size('Roof: metres by which it reaches out on all four sides. Default 0.4.', 0),
    depth: size('Column: its size along y before rotation, in metres. Default: its width.'),
    round: Type.Boolean({ description: 'Column: circular, with `width` as its diameter. Default false.' }),
    rotation: degrees('Column: degrees anticlockwise about its centre. Default 0.'),
    wall: label('Door, window: the ref or GlobalId of the straight wall in which its opening is cut.'),
    offset: coordinate(
      "Door, window: metres along the wall from the wall's start to the middle of the opening. " +
        'Default: the middle of the wall.',
    ),
    glazed: Type.Boolean({ description: 'Door: with a glass panel. Default false.' }),
    panes: Type.Integer({ minimum: 1, maximum: 20, description: 'Window: panes side by side. Default 1.' }),
    type: label('The GlobalId or Name of its type. An unknown name makes a new type. The shape stays as given here.'),
    material: label('The name of its material. An unknown name makes a new material.'),
    color: Type.String({
      pattern: '^#[0-9a-fA-F]{6}$',
      description:
        'As #rrggbb. It becomes the colour of a new material, and otherwise colours this element alone. ' +
        'Glass keeps its own colour.',
    }),
    transparency: Type.Number({ minimum: 0, maximum: 1, description: 'With `color`: 0 (default) is opaque, 1 clear.' }),
    properties: PropertySets,
  }),
);

export const ElementSpec = Type.Object(
  {
    kind: Choice(
      ['storey', 'space', 'wall', 'slab', 'roof', 'column', 'beam', 'door', 'window'],
      'What to create, and what it needs. storey: elevation. space: outline, height. wall: start, end, height. ' +
        'slab: outline. roof: start, end, width. column: position, height. beam: start, end. door, window: wall.',
    ),
    ...optionalElementFields.properties,
  },
  { additionalProperties: false },
);
export type ElementSpec = Static<typeof ElementSpec>;

export const CreateElementsInput = Type.Object(
  {
    elements: Type.Array(ElementSpec, {
      minItems: 1,
      maxItems: MOST_ELEMENTS,
      description: 'What to create, in order. Base quantities are worked out from the dimensions.',
    }),
  },
  { additionalProperties: false },
);
export type CreateElementsInput = Static<typeof CreateElementsInput>;
