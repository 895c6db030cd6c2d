import { beforeAll, describe, expect, test } from 'vitest';
import { useServer } from '../support/server.js';

const used = useServer();

/** Two storeys of one name, an assembly, a type, quantities in two sets and two units, and a repeated GlobalId. */
const AWKWARD = String.raw`ISO-10303-21;
HEADER;FILE_DESCRIPTION((''),'2;1');FILE_NAME('','2026-01-01T00:00:00',(''),(''),'Pre','Maker 1.0','');FILE_SCHEMA(('IFC4'));ENDSEC;
DATA;
#1=IFCPROJECT('0000000000000000000001',$,'Awkward',$,$,$,$,(#7),#5);
#2=IFCSIUNIT(*,.LENGTHUNIT.,.MILLI.,.METRE.);
#3=IFCSIUNIT(*,.AREAUNIT.,$,.SQUARE_METRE.);
#4=IFCSIUNIT(*,.LENGTHUNIT.,$,.METRE.);
#5=IFCUNITASSIGNMENT((#2,#3));
#6=IFCAXIS2PLACEMENT3D(#8,$,$);
#7=IFCGEOMETRICREPRESENTATIONCONTEXT($,'Model',3,1.E-5,#6,$);
#8=IFCCARTESIANPOINT((0.,0.,0.));
#9=IFCPROJECTEDCRS('EPSG:27700',$,$,$,$,$,$);
#10=IFCMAPCONVERSION(#7,#9,400000.,300000.,12.,$,$,$);
#11=IFCSITE('0000000000000000000011',$,'Site',$,$,$,$,$,$,(51,30,0),(0,-7,-30),$,$,$);
#12=IFCBUILDINGSTOREY('0000000000000000000012',$,'Level',$,$,$,$,$,$,3000.);
#13=IFCBUILDINGSTOREY('0000000000000000000013',$,'Level',$,$,$,$,$,$,0.);
#14=IFCSPACE('0000000000000000000014',$,'Hall',$,$,$,$,$,$,$,$);
#15=IFCRELAGGREGATES('0000000000000000000015',$,$,$,#1,(#11));
#16=IFCRELAGGREGATES('0000000000000000000016',$,$,$,#11,(#12,#13));
#17=IFCRELAGGREGATES('0000000000000000000017',$,$,$,#13,(#14));
#20=IFCWALL('0000000000000000000020',$,'Wall',$,$,$,$,$,$);
#21=IFCWALLSTANDARDCASE('0000000000000000000021',$,'Wall',$,$,$,$,$,$);
#22=IFCWALL('0000000000000000000022',$,'Wall',$,$,$,$,$,$);
#23=IFCSTAIR('0000000000000000000023',$,'Stair',$,$,$,$,$,$);
#24=IFCSTAIRFLIGHT('000000000000000000TWIN',$,'Up',$,$,$,$,$,$,$,$,$,$);
#25=IFCSTAIRFLIGHT('000000000000000000TWIN',$,'Down',$,$,$,$,$,$,$,$,$,$);
#26=IFCRELAGGREGATES('0000000000000000000026',$,$,$,#23,(#24,#25));
#27=IFCRELCONTAINEDINSPATIALSTRUCTURE('0000000000000000000027',$,$,$,(#20),#13);
#28=IFCRELCONTAINEDINSPATIALSTRUCTURE('0000000000000000000028',$,$,$,(#21),#12);
#29=IFCRELCONTAINEDINSPATIALSTRUCTURE('0000000000000000000029',$,$,$,(#23),#14);
#30=IFCPROPERTYSINGLEVALUE('Inherited',$,IFCLABEL('type'),$);
#31=IFCPROPERTYSINGLEVALUE('Overridden',$,IFCLABEL('type'),$);
#32=IFCPROPERTYSET('0000000000000000000032',$,'Common',$,(#30,#31));
#33=IFCWALLTYPE('0000000000000000000033',$,'Brick',$,$,(#32),$,$,$,.NOTDEFINED.);
#34=IFCRELDEFINESBYTYPE('0000000000000000000034',$,$,$,(#20),#33);
#35=IFCPROPERTYSINGLEVALUE('Overridden',$,IFCLABEL('\X2\58C1\X0\ "own"'),$);
#36=IFCPROPERTYSINGLEVALUE('Empty',$,$,$);
#37=IFCPROPERTYSINGLEVALUE('No',$,IFCBOOLEAN(.F.),$);
#38=IFCPROPERTYSINGLEVALUE('Digits',$,IFCLABEL('007'),$);
#39=IFCPROPERTYLISTVALUE('List',$,(IFCREAL(0.1),IFCREAL(2.5)),$);
#40=IFCPROPERTYSET('0000000000000000000040',$,'Common',$,(#35,#36,#37,#38,#39));
#41=IFCRELDEFINESBYPROPERTIES('0000000000000000000041',$,$,$,(#20),#40);
#50=IFCQUANTITYLENGTH('Length',$,$,4000.,$);
#51=IFCELEMENTQUANTITY('0000000000000000000051',$,'Qto_WallBaseQuantities',$,$,(#50));
#52=IFCRELDEFINESBYPROPERTIES('0000000000000000000052',$,$,$,(#20),#51);
#53=IFCQUANTITYLENGTH('Length',$,$,4100.,$);
#54=IFCELEMENTQUANTITY('0000000000000000000054',$,'Exporter',$,$,(#53));
#55=IFCRELDEFINESBYPROPERTIES('0000000000000000000055',$,$,$,(#20),#54);
#56=IFCQUANTITYLENGTH('Length',$,#4,2.5,$);
#57=IFCELEMENTQUANTITY('0000000000000000000057',$,'BaseQuantities',$,$,(#56));
#58=IFCRELDEFINESBYPROPERTIES('0000000000000000000058',$,$,$,(#21),#57);
ENDSEC;
END-ISO-10303-21;
`;
const guid = (id) => String(id).padStart(22, '0');
const names = ({ elements }) => elements.map(({ name }) => name);

let awkward;
beforeAll(async () => {
  awkward = await used.api.session({}, { name: 'awkward.ifc', bytes: Buffer.from(AWKWARD) });
});

test('project info has units, georeference, exporter and warnings', async () => {
  expect(await awkward.call('get_ifc_project_info')).toMatchObject({
    schema: 'IFC4',
    project_name: 'Awkward',
    entity_counts: { IfcWall: 3, IfcBuildingStorey: 2, IfcDoor: 0 },
    units: { LENGTHUNIT: 'millimetre', AREAUNIT: 'square metre' },
    georeference: {
      crs: 'EPSG:27700',
      map_conversion: { eastings: 400000, scale: null },
      latitude: 51.5,
      longitude: -0.125,
    },
    exporter: { application: 'Maker 1.0' },
    warnings: [expect.stringMatching(/Duplicate GlobalIds.*TWIN/)],
  });
});

describe('list_elements', () => {
  test('a class includes its subtypes in any letter case, and products without a body are listed', async () => {
    const walls = await awkward.call('list_elements', { ifc_class: ' IFCWALL' });
    expect(names(walls)).toEqual(['IfcWall/Wall', 'IfcWallStandardCase/Wall', 'IfcWall/Wall.001']);
    expect(walls.elements[0]).toMatchObject({ type: 'EMPTY', ifc_class: 'IfcWall', global_id: guid(20) });
    expect(names(await awkward.call('list_elements', { ifc_class: 'IfcWallType' }))).toEqual(['IfcWallType/Brick']);
  });

  test('a mistyped class gets the nearest names, and one of another schema is simply empty', async () => {
    for (const input of [{ ifc_class: 'IfcWal' }, { ifc_class: 'walls' }, { selector: 'IfcDoor, IfcWal' }]) {
      expect(await awkward.fail('list_elements', input)).toMatchObject({
        code: 'unknown_class',
        hint: expect.stringMatching(/are IfcWall,/),
      });
    }
    expect((await awkward.call('list_elements', { ifc_class: 'IfcRoad' })).total).toBe(0);
  });

  test('a storey holds its spaces, what is in them, and their parts', async () => {
    expect(names(await awkward.call('list_elements', { storey: guid(13) }))).toEqual([
      'IfcSpace/Hall',
      'IfcWall/Wall',
      'IfcStair/Stair',
      'IfcStairFlight/Up',
      'IfcStairFlight/Down',
    ]);
  });

  test('an ambiguous storey lists the GlobalIds, and an unknown one the storeys', async () => {
    expect((await awkward.fail('list_elements', { storey: 'Level' })).detail).toMatch(
      new RegExp(`${guid(13)}.*${guid(12)}`),
    );
    expect((await used.api.fail('list_elements', { storey: 'Attic' })).hint).toContain('"Ground Floor", "First Floor"');
  });

  test('filters combine, and a bad selector gets a cheat sheet whose examples all run', async () => {
    const outer = { selector: 'IfcWall, Pset_WallCommon.IsExternal=TRUE', storey: 'ground floor' };
    expect((await used.api.call('list_elements', outer)).total).toBe(4);
    expect(names(await used.api.call('list_elements', { ...outer, name_contains: ' SOUTH ' }))).toEqual([
      'IfcWall/South wall',
    ]);
    const { code, hint } = await used.api.fail('list_elements', { selector: 'IfcWall, Name=' });
    expect(code).toBe('invalid_selector');
    const examples = hint.split('\n').slice(1);
    expect(examples.length).toBeGreaterThan(4);
    for (const selector of examples) await used.api.call('list_elements', { selector });
  });

  test('pages join up to the whole, and say when more follow', async () => {
    const all = await used.api.call('list_elements');
    const pages = await Promise.all([0, 40, 80].map((offset) => used.api.call('list_elements', { offset, limit: 40 })));
    expect(pages.flatMap(names)).toEqual(names(all));
    expect(pages.map(({ truncated, total }) => [truncated, total])).toEqual([
      [true, all.total],
      [true, all.total],
      [false, all.total],
    ]);
  });
});

describe('get_psets', () => {
  test("values come out as they went in, with the type's under the element's own", async () => {
    const { results } = await awkward.call('get_psets', { global_ids: [guid(20)] });
    expect(results[0].property_sets).toEqual({
      Common: {
        Inherited: 'type',
        Overridden: '壁 "own"',
        Empty: null,
        No: false,
        Digits: '007',
        List: [0.1, 2.5],
        id: 40,
      },
    });
    expect(results[0].quantity_sets).toEqual({
      Qto_WallBaseQuantities: { Length: 4000, id: 51 },
      Exporter: { Length: 4100, id: 54 },
    });
  });

  test('each target gets its own result, in order, across pages', async () => {
    const targets = { global_ids: ['nope', '000000000000000000TWIN'], names: ['IfcStairFlight/Down'], limit: 2 };
    const first = await awkward.call('get_psets', targets);
    expect(first).toMatchObject({ targets_total: 3, truncated: true, next_offset: 2 });
    expect(first.results.map(({ error }) => error)).toEqual([
      'not found',
      expect.stringMatching(/ambiguous.*Up.*Down/),
    ]);
    expect((await awkward.call('get_psets', { ...targets, offset: 2 })).results[0].object.name).toBe(
      'IfcStairFlight/Down',
    );
    expect((await awkward.fail('get_psets', { ...targets, offset: 3 })).detail).toMatch(/past the last/);
    expect((await awkward.fail('get_psets')).code).toBe('invalid_input');
  });
});

describe('get_quantities', () => {
  test('a quantity counts once an element, from the base set, in the unit of the project', async () => {
    const { classes, disagreements } = await awkward.call('get_quantities', { ifc_classes: ['IfcWall', 'ifcwall'] });
    expect(classes).toEqual({
      IfcWall: {
        count: 3,
        elements_without_quantities: 1,
        quantities: { Length: { sum: 6500, elements: 2, unit: 'millimetre', sum_si: 6.5, disagreements: 1 } },
      },
    });
    expect(disagreements).toEqual([
      {
        global_id: guid(20),
        quantity: 'Length',
        used: { set: 'Qto_WallBaseQuantities', value: 4000 },
        ignored: { set: 'Exporter', value: 4100 },
      },
    ]);
  });

  test('storeys of one name stay apart, and each key works as a filter', async () => {
    const { by_storey } = await awkward.call('get_quantities', { ifc_classes: ['IfcWall'], by_storey: true });
    const sums = Object.entries(by_storey).map(([storey, { IfcWall }]) => [
      storey,
      IfcWall.count,
      IfcWall.quantities.Length?.sum,
    ]);
    expect(sums).toEqual([
      [`Level (${guid(13)})`, 1, 4000],
      [`Level (${guid(12)})`, 1, 2500],
      ['(no storey)', 1, undefined],
    ]);
    const upper = await awkward.call('get_quantities', { ifc_classes: ['IfcWall'], storey: sums[1][0] });
    expect(upper.classes.IfcWall.quantities.Length.sum).toBe(2500);
  });
});

test('a part that is contained in one storey and aggregated under another is in both, for every tool', async () => {
  const bytes = Buffer.from(AWKWARD.replace('(#21),#12', '(#21,#24),#12'));
  const session = await used.api.session({}, { name: 'both.ifc', bytes });
  const { by_storey, note } = await session.call('get_quantities', {
    ifc_classes: ['IfcStairFlight'],
    by_storey: true,
  });
  expect(Object.values(by_storey).map(({ IfcStairFlight }) => IfcStairFlight.count)).toEqual([2, 1]);
  expect(note).toMatch(/several storeys/);
  expect((await session.call('list_elements', { ifc_class: 'IfcStairFlight', storey: guid(13) })).total).toBe(2);
});

test('the tree follows aggregation, lowest storey first, with what each node holds directly', async () => {
  const { tree } = await awkward.call('get_spatial_structure');
  const [lower, upper] = tree.children[0].children;
  expect(lower).toMatchObject({
    elevation: 0,
    element_counts: { IfcWall: 1 },
    children: [{ name: 'Hall', element_counts: { IfcStair: 1 } }],
  });
  expect(upper).toEqual({
    name: 'Level',
    ifc_class: 'IfcBuildingStorey',
    global_id: guid(12),
    elevation: 3000,
    element_counts: { IfcWallStandardCase: 1 },
    element_total: 1,
  });
  expect(JSON.stringify(await awkward.call('get_spatial_structure', { include_element_counts: false }))).not.toContain(
    'element_',
  );
});

test('the tree is whole however deep it goes', async () => {
  const levels = Array.from({ length: 15 }, (_, at) => 100 + 2 * at).map(
    (id) =>
      `#${id}=IFCSPACE('${guid(id)}',$,'S${id}',$,$,$,$,$,$,$,$);#${id + 1}=IFCRELAGGREGATES('${guid(id + 1)}',$,$,$,#${id > 100 ? id - 2 : 14},(#${id}));`,
  );
  const deep = await used.api.session(
    {},
    { name: 'deep.ifc', bytes: Buffer.from(AWKWARD.replace('#20=', `${levels.join('\n')}\n#20=`)) },
  );
  expect(JSON.stringify(await deep.call('get_spatial_structure'))).toContain('"S128"');
});

describe('the scene and its selection', () => {
  test('queries list by keyword, name and GlobalId', async () => {
    const found = async (input) => (await awkward.call('get_scene_info', input)).objects.map(({ name }) => name);
    expect(await found({ query: ' Stairs ' })).toEqual(['IfcStair/Stair']);
    expect(await found({ query: 'by_name', name: 'IfcWall/Wall.001' })).toEqual(['IfcWall/Wall.001']);
    expect(await found({ query: 'by_global_id', global_id: guid(14) })).toEqual(['IfcSpace/Hall']);
    expect((await awkward.fail('get_scene_info', { query: 'by_class' })).detail).toContain('ifc_class');
    expect((await awkward.fail('get_scene_info', { query: 'chairs' })).hint).toContain('walls');
  });

  test('a selection is replaced, added to, taken from and cleared', async () => {
    const select = async (input) => (await awkward.call('select_objects', input)).selected_count;
    expect(await select({ ifc_class: 'IfcWall' })).toBe(3);
    expect(await select({ names: ['IfcStair/Stair'], mode: 'add' })).toBe(4);
    expect(await select({ global_ids: [guid(20), guid(21)], mode: 'remove' })).toBe(2);
    expect((await awkward.fail('select_objects', { global_ids: ['nope'] })).code).toBe('element_not_found');
    expect((await awkward.call('get_selected_objects')).objects.map(({ name }) => name)).toEqual([
      'IfcWall/Wall.001',
      'IfcStair/Stair',
    ]);
    expect((await awkward.call('get_scene_info')).selected_count).toBe(2);
    expect(await select({})).toBe(0);
  });
});
