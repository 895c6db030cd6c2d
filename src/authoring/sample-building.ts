import type { ElementSpec, ProjectSpec } from './schemas.js';

const GROUND = 'Ground Floor';
const FIRST = 'First Floor';

// Metres, between the centre lines of the outer walls. The front door is in the south wall, at y = 0.
const LENGTH = 11;
const DEPTH = 8;
const STOREY_HEIGHT = 3;
const EAVES_HEIGHT = 2.6;
const FLOOR = 0.25;
const OUTER = 0.3;
const INNER = 0.12;
const PITCH = 35;
const HALL_WEST = 4.4;
const HALL_EAST = 6.6;
const CROSS_WALL = 4.6;
const PORCH = { west: 3.9, east: 7.1, front: -2.1, height: 2.35, beam: 0.22 };

const BRICK = { material: 'Brick', color: '#b9775a' };
const RENDER = { material: 'Lime render', color: '#efe6d2' };
const PLASTER = { material: 'Plasterboard', color: '#f3f1ec' };
const CONCRETE = { material: 'Concrete', color: '#b8b6b0' };
const TIMBER = { material: 'Oak', color: '#b98a55' };
const SLATE = { material: 'Slate', color: '#56626f' };
const WHITE_PAINT = { material: 'Painted softwood', color: '#fafafa' };
const GREEN_PAINT = { material: 'Painted hardwood', color: '#2f6658' };

type Point = [x: number, y: number];

function rectangle(west: number, south: number, east: number, north: number): Point[] {
  return [
    [west, south],
    [east, south],
    [east, north],
    [west, north],
  ];
}

function outerWalls(storey: string): ElementSpec[] {
  const isGround = storey === GROUND;
  const gable = isGround ? {} : { gable_height: (DEPTH / 2) * Math.tan((PITCH * Math.PI) / 180) };
  const wall = (side: string, start: Point, end: Point): ElementSpec => ({
    kind: 'wall',
    ref: `${storey} ${side}`,
    name: `${side} wall`,
    storey,
    start,
    end,
    height: isGround ? STOREY_HEIGHT : EAVES_HEIGHT,
    thickness: OUTER,
    type: isGround ? 'Brick wall 300' : 'Rendered wall 300',
    ...(isGround ? BRICK : RENDER),
    properties: {
      Pset_WallCommon: { IsExternal: true, LoadBearing: true, FireRating: 'REI 90', ThermalTransmittance: 0.18 },
    },
  });
  return [
    wall('South', [0, 0], [LENGTH, 0]),
    { ...wall('East', [LENGTH, 0], [LENGTH, DEPTH]), ...gable },
    wall('North', [0, DEPTH], [LENGTH, DEPTH]),
    { ...wall('West', [0, 0], [0, DEPTH]), ...gable },
  ];
}

function clearHeight(storey: string): number {
  return storey === GROUND ? STOREY_HEIGHT - FLOOR : EAVES_HEIGHT;
}

function partitions(storey: string): ElementSpec[] {
  const wall = (side: string, start: Point, end: Point): ElementSpec => ({
    kind: 'wall',
    ref: `${storey} ${side}`,
    name: `${side} partition`,
    storey,
    start,
    end,
    height: clearHeight(storey),
    thickness: INNER,
    type: 'Stud partition 120',
    ...PLASTER,
    properties: { Pset_WallCommon: { IsExternal: false, LoadBearing: false, FireRating: 'EI 30' } },
  });
  return [
    wall('Hall west', [HALL_WEST, 0], [HALL_WEST, DEPTH]),
    wall('Hall east', [HALL_EAST, 0], [HALL_EAST, DEPTH]),
    wall('Cross', [HALL_EAST, CROSS_WALL], [LENGTH, CROSS_WALL]),
  ];
}

/** Both storeys have one plan: a long room in the west, the hall, and two rooms in the east. */
function rooms(storey: string, names: { west: string; hall: string; front: string; back: string }): ElementSpec[] {
  const [outer, inner] = [OUTER / 2, INNER / 2];
  const room = (name: string, outline: Point[]): ElementSpec => ({
    kind: 'space',
    name,
    storey,
    outline,
    height: clearHeight(storey),
    properties: { Pset_SpaceCommon: { PubliclyAccessible: false, HandicapAccessible: storey === GROUND } },
  });
  const door = (name: string, wall: string, offset: number): ElementSpec => ({
    kind: 'door',
    name: `${name} door`,
    wall: `${storey} ${wall}`,
    offset,
    type: 'Inner door 900',
    ...TIMBER,
    properties: { Pset_DoorCommon: { IsExternal: false, FireRating: 'EI 30' } },
  });
  return [
    room(names.west, rectangle(outer, outer, HALL_WEST - inner, DEPTH - outer)),
    room(names.hall, rectangle(HALL_WEST + inner, outer, HALL_EAST - inner, DEPTH - outer)),
    room(names.front, rectangle(HALL_EAST + inner, outer, LENGTH - outer, CROSS_WALL - inner)),
    room(names.back, rectangle(HALL_EAST + inner, CROSS_WALL + inner, LENGTH - outer, DEPTH - outer)),
    door(names.west, 'Hall west', 2.2),
    door(names.front, 'Hall east', 2.2),
    door(names.back, 'Hall east', 6.2),
  ];
}

function windows(storey: string): ElementSpec[] {
  const window = (side: string, offset: number, panes: number): ElementSpec => ({
    kind: 'window',
    name: `${side} window`,
    wall: `${storey} ${side}`,
    offset,
    panes,
    width: (panes * 7) / 10,
    height: storey === GROUND ? 1.4 : 1.2,
    type: `Casement, ${panes} panes`,
    ...WHITE_PAINT,
    properties: { Pset_WindowCommon: { IsExternal: true, ThermalTransmittance: 1.1 } },
  });
  const onBothStoreys = [
    window('South', 2.1, 3),
    window('South', 8.9, 3),
    window('East', 2.3, 2),
    window('East', 6.2, 2),
    window('North', 2.1, 3),
    window('North', 8.9, 2),
    window('West', 2.3, 2),
    window('West', 5.7, 2),
  ];
  const aboveTheDoors = [window('South', LENGTH / 2, 2), window('North', LENGTH / 2, 2)];
  return storey === GROUND ? onBothStoreys : [...onBothStoreys, ...aboveTheDoors];
}

function outerDoors(): ElementSpec[] {
  const door = {
    kind: 'door',
    offset: LENGTH / 2,
    width: 1.1,
    height: 2.2,
    ...GREEN_PAINT,
    properties: { Pset_DoorCommon: { IsExternal: true, FireRating: 'EI 30', ThermalTransmittance: 1.3 } },
  } as const;
  return [
    { ...door, name: 'Front door', wall: `${GROUND} South`, type: 'Entrance door 1100' },
    { ...door, name: 'Garden door', wall: `${GROUND} North`, type: 'Glazed door 1100', glazed: true },
  ];
}

function floorsAndRoof(): ElementSpec[] {
  const slab = (name: string, storey: string, margin: number): ElementSpec => ({
    kind: 'slab',
    name,
    storey,
    outline: rectangle(-margin, -margin, LENGTH + margin, DEPTH + margin),
    thickness: FLOOR,
    type: 'Concrete slab 250',
    ...CONCRETE,
    properties: { Pset_SlabCommon: { IsExternal: false, LoadBearing: true, FireRating: 'REI 60' } },
  });
  return [
    slab('Ground slab', GROUND, OUTER),
    slab('First floor slab', FIRST, -OUTER / 2),
    {
      kind: 'roof',
      name: 'Main roof',
      storey: FIRST,
      start: [0, DEPTH / 2],
      end: [LENGTH, DEPTH / 2],
      width: DEPTH,
      z: EAVES_HEIGHT,
      pitch: PITCH,
      overhang: 0.55,
      ...SLATE,
      properties: { Pset_RoofCommon: { IsExternal: true, FireRating: 'REI 30' } },
    },
  ];
}

function porch(): ElementSpec[] {
  const { west, east, front, height, beam } = PORCH;
  const [middle, overhang] = [(west + east) / 2, 0.25];
  const post = (name: string, x: number): ElementSpec => ({
    kind: 'column',
    name,
    storey: GROUND,
    position: [x, front],
    width: 0.18,
    height,
    type: 'Oak post 180',
    ...TIMBER,
    properties: { Pset_ColumnCommon: { IsExternal: true, LoadBearing: true } },
  });
  return [
    {
      kind: 'slab',
      name: 'Porch slab',
      storey: GROUND,
      outline: rectangle(west - 0.3, front - 0.3, east + 0.3, -OUTER),
      thickness: FLOOR,
      type: 'Concrete slab 250',
      ...CONCRETE,
      properties: { Pset_SlabCommon: { IsExternal: true, LoadBearing: true } },
    },
    post('West porch post', west),
    post('East porch post', east),
    {
      kind: 'beam',
      name: 'Porch beam',
      storey: GROUND,
      start: [west - 0.09, front],
      end: [east + 0.09, front],
      z: height,
      width: 0.18,
      height: beam,
      type: 'Oak beam 180 x 220',
      ...TIMBER,
      properties: { Pset_BeamCommon: { IsExternal: true, LoadBearing: true } },
    },
    {
      kind: 'roof',
      name: 'Porch roof',
      storey: GROUND,
      start: [middle, front],
      end: [middle, -OUTER / 2 - overhang],
      width: east - west,
      z: height + beam,
      pitch: 25,
      thickness: 0.12,
      overhang,
      ...SLATE,
      properties: { Pset_RoofCommon: { IsExternal: true } },
    },
  ];
}

/** Specs are in world coordinates, so the house must be carried to wherever its site is. */
function movedTo([east = 0, north = 0]: number[], element: ElementSpec): ElementSpec {
  const move = ([x = 0, y = 0]: number[]): number[] => [x + east, y + north];
  const moved = { ...element };
  for (const field of ['start', 'end', 'position'] as const) {
    if (element[field]) moved[field] = move(element[field]);
  }
  if (element.outline) moved.outline = element.outline.map(move);
  return moved;
}

/** A two-storey house with a porch, as the inputs of new_project and create_elements. */
export function sampleBuilding(options: Partial<ProjectSpec> = {}): { project: ProjectSpec; elements: ElementSpec[] } {
  const project: ProjectSpec = {
    name: 'Sample house',
    site_name: 'Orchard plot',
    building_name: 'Orchard House',
    storeys: [
      { name: GROUND, elevation: 0 },
      { name: FIRST, elevation: STOREY_HEIGHT },
    ],
    ...options,
  };
  const elements = [
    ...[GROUND, FIRST].flatMap((storey) => [...outerWalls(storey), ...partitions(storey), ...windows(storey)]),
    ...rooms(GROUND, { west: 'Living room', hall: 'Hall', front: 'Kitchen', back: 'Study' }),
    ...rooms(FIRST, { west: 'Main bedroom', hall: 'Landing', front: 'Bedroom', back: 'Bathroom' }),
    ...outerDoors(),
    ...floorsAndRoof(),
    ...porch(),
  ];
  return { project, elements: elements.map((element) => movedTo(project.origin ?? [], element)) };
}
