import { afterEach, describe, expect, it } from 'vitest';
import { readSavedFile } from '../../checks/saved-file.js';
import { pixelsOf } from '../support/pixels.js';
import { useServer } from '../support/server.js';
import {
  column,
  elementsOf,
  entitiesIn,
  KITCHEN,
  namesOf,
  note,
  noteOf,
  savedBytes,
  savedEntities,
  setsOf,
} from './looking.js';

const used = useServer();
const call = (tool, input) => used.api.call(tool, input);
const fail = (tool, input) => used.api.fail(tool, input);
const revision = async () => (await used.api.info()).revision;
const DOOR = 'IfcDoor/Front door';
const WALL = 'IfcWall/South wall';

afterEach(() => call('restore', { revision: 1 }));

describe('edit_elements', () => {
  it('fills templates from each element, and answers with old and new', async () => {
    const reply = await call('edit_elements', {
      names: [DOOR],
      attributes: { Name: '{Name} ({storey}) {{{n}}}', Tag: '{Nothing|none}' },
      properties: { Sizes: { Height: '{OverallHeight}', Label: '{size.z:2} m, {type}' } },
    });
    const { global_id } = reply.changes[0];
    expect(reply.changes[0]).toEqual({
      global_id,
      field: 'Name',
      old: 'Front door',
      new: 'Front door (Ground Floor) {1}',
    });
    expect(reply.changes[1]).toMatchObject({ field: 'Tag', old: null, new: 'none' });
    const { Sizes } = await setsOf(used.api, 'IfcDoor/Front door (Ground Floor) {1}');
    expect(Sizes.Label).toBe(`${Sizes.Height.toFixed(2)} m, Entrance door 1100`);
  });

  it('types a standard property from its template, and others from their JSON', async () => {
    const properties = { Pset_WallCommon: { ThermalTransmittance: 1 }, Own: { Whole: 3, Part: 0.5, Flag: true } };
    await call('edit_elements', { names: [WALL], properties });
    const text = String(await savedBytes(used.api));
    for (const typed of [
      'IFCTHERMALTRANSMITTANCEMEASURE(1.)',
      "'Whole',$,IFCINTEGER(3)",
      "'Part',$,IFCREAL(0.5)",
      "'Flag',$,IFCBOOLEAN(.T.)",
    ])
      expect(text).toContain(typed);
  });

  it('removes a property, and a whole set', async () => {
    await call('edit_elements', { names: [KITCHEN], properties: { A: { One: 1, Two: 2 }, B: { Three: 3 } } });
    await call('edit_elements', { names: [KITCHEN], remove_properties: { A: ['One'], B: [] } });
    const { A, B } = await setsOf(used.api, KITCHEN);
    expect([A, B]).toEqual([{ Two: 2, id: expect.any(Number) }, undefined]);
  });

  it('assigns a type, a material, a classification and a storey', async () => {
    await call('create_elements', column('Post'));
    const classification = { system: 'Uniclass', code: 'EF_20_10' };
    await call('edit_elements', {
      names: ['IfcColumn/Post'],
      type: 'Pole',
      material: 'Steel',
      classification,
      assign_storey: 'First Floor',
    });
    const selector = 'IfcColumn, type=Pole, material=Steel, classification=EF_20_10';
    expect(await namesOf(used.api, { selector, storey: 'First Floor' })).toEqual(['IfcColumn/Post']);
  });

  it('leaves alone the others that share a set or a type', async () => {
    const [one, other] = await elementsOf(used.api, { selector: 'IfcDoor, Name=/(Front|Garden) door/' });
    await call('edit_elements', { global_ids: [one.global_id], properties: { Shared: { Value: 'both' } } });
    const pset = (await setsOf(used.api, one.name)).Shared.id;
    await call('call_ifc_api', { name: 'pset.assign_pset', arguments: { products: [other.global_id], pset } });
    await call('edit_elements', { global_ids: [one.global_id], properties: { Shared: { Value: 'one' } } });
    expect((await setsOf(used.api, one.name)).Shared.Value).toBe('one');
    expect((await setsOf(used.api, other.name)).Shared.Value).toBe('both');

    const [first, second] = await elementsOf(used.api, { ifc_class: 'IfcWindow' });
    await call('edit_elements', { ifc_class: 'IfcWindow', type: 'One for all' });
    await call('edit_elements', { names: ['IfcWindowType/One for all'], properties: { Maker: { Name: 'type' } } });
    await call('edit_elements', { global_ids: [first.global_id], properties: { Maker: { Name: 'own' } } });
    expect((await setsOf(used.api, first.name)).Maker.Name).toBe('own');
    expect((await setsOf(used.api, second.name)).Maker.Name).toBe('type');
  });

  it('makes no revision when nothing differs', async () => {
    const first = await call('edit_elements', note('same'));
    expect(await call('edit_elements', note('same'))).toMatchObject({ revision: first.revision, total: 0 });
  });

  it.each([
    [{ ifc_class: 'IfcDoor', attributes: { Name: '{Missing}' } }, /has no value for \{Missing\}/],
    [
      { ifc_class: 'IfcDoor', attributes: { Name: 'New' }, properties: { Pset_DoorCommon: { IsExternal: 'maybe' } } },
      /IsExternal/,
    ],
    [{ ifc_class: 'IfcElement', attributes: { OverallHeight: 2 } }, /not an attribute/],
    [{ ifc_class: 'IfcDoor', attributes: { GlobalId: 'x' } }, /GlobalId/],
    [{ attributes: { Name: 'All' } }, /which elements/],
  ])('refuses %j, and changes nothing', async (input, detail) => {
    const before = await revision();
    expect((await fail('edit_elements', input)).detail).toMatch(detail);
    expect(await revision()).toBe(before);
    await call('edit_elements', { names: [KITCHEN], attributes: { Description: 'Written by IfcOpenShell' } });
    const [now, original] = [await savedEntities(used.api), entitiesIn(used.sample.bytes)];
    expect(Object.keys(now).filter((id) => now[id] !== original[id])).toHaveLength(1);
  });
});

describe('dry_run', () => {
  it.each([
    ['edit_elements', { ifc_class: 'IfcWall', attributes: { Name: 'W{n}' }, material: 'Straw' }],
    ['transform_elements', { names: [WALL], translate: [1, 0, 0], rotate: 10 }],
    ['delete_elements', { names: [WALL] }],
    [
      'call_ifc_api',
      { name: 'attribute.edit_attributes', arguments: { product: { id: 1 }, attributes: { Name: 'P' } } },
    ],
  ])('of %s tells what the real call then does, and changes nothing', async (tool, input) => {
    const { revision: before } = await call('edit_elements', note('before'));
    const entities = await savedEntities(used.api);
    const tried = await call(tool, { ...input, dry_run: true });
    expect(tried).toMatchObject({ dry_run: true, revision: before });
    expect(tried.total).toBeGreaterThan(0);
    expect(await savedEntities(used.api)).toEqual(entities);
    expect(await call(tool, input)).toMatchObject({
      changes: tried.changes,
      entities: tried.entities,
      revision: before + 1,
    });
  });
});

describe('shapes', () => {
  it('moves and deletes a wall with its doors, windows and openings', async () => {
    const [before] = await elementsOf(used.api, { name_contains: DOOR });
    await call('transform_elements', { names: [WALL], translate: [0, -2, 0] });
    expect((await elementsOf(used.api, { name_contains: DOOR }))[0].location[1]).toBeCloseTo(before.location[1] - 2);
    const { changes } = await call('delete_elements', { names: [WALL] });
    expect(new Set(changes.map(({ ifc_class }) => ifc_class))).toEqual(
      new Set(['IfcWall', 'IfcDoor', 'IfcWindow', 'IfcOpeningElement']),
    );
    expect(await namesOf(used.api, { name_contains: DOOR })).toEqual([]);
  });

  it('shows a wall whose opening moved, with no further call', async () => {
    await call('new_project', { storeys: [{ name: 'Level', elevation: 0 }] });
    const elements = [
      { kind: 'wall', ref: 'wall', start: [0, 0], end: [6, 0], height: 3, color: '#ff0000' },
      { kind: 'door', wall: 'wall', offset: 1.5, width: 1.5, height: 2.5, color: '#0000ff' },
    ];
    await call('create_elements', { elements });
    const isWallAt = async () => {
      const pixels = await pixelsOf(await used.api.picture({ view: 'front', max_size: 200 }));
      const [left, top, right, bottom] = pixels.box();
      const colours = [0.25, 0.75].map((x) => pixels.at(left + x * (right - left), (top + bottom) / 2));
      return colours.map(([red, , blue]) => red > 2 * blue);
    };
    expect(await isWallAt()).toEqual([false, true]);
    await call('transform_elements', { ifc_class: 'IfcDoor', translate: [3, 0, 0] });
    expect(await isWallAt()).toEqual([true, false]);
    await call('undo', {});
    expect(await isWallAt()).toEqual([false, true]);

    await call('transform_elements', { ifc_class: 'IfcOpeningElement', translate: [3, 0, 0] });
    expect((await elementsOf(used.api, { ifc_class: 'IfcDoor' }))[0].location[0]).toBeCloseTo(3.75);
    expect(await isWallAt()).toEqual([true, false]);
    // The wall's own box shrinks when a full-height opening is moved over its end.
    await call('create_elements', {
      elements: [{ kind: 'door', name: 'Gap', wall: 'IfcWall/Wall', offset: 1, width: 1, height: 3 }],
    });
    await call('transform_elements', { names: ['IfcDoor/Gap'], translate: [-0.6, 0, 0] });
    expect((await elementsOf(used.api, { ifc_class: 'IfcWall' }))[0].dimensions[0]).toBeCloseTo(5.1);
  });

  it('has a validator that finds a broken rule', async () => {
    const broken = String(used.sample.bytes).replace(/(=IFCWALL\(.*,)[^,]+\);/, '$1.USERDEFINED.);');
    const { errors } = await readSavedFile(Buffer.from(broken), 'rules');
    expect(errors).toEqual([expect.stringContaining('CorrectPredefinedType')]);
  });

  it.each(['IFC2X3', 'IFC4', 'IFC4X3'])('builds a two-room house in %s that passes validation', async (schema) => {
    const box = (west, east) => [
      [west, 0],
      [east, 0],
      [east, 5],
      [west, 5],
    ];
    const wall = (ref, start, end, more = {}) => ({
      kind: 'wall',
      ref,
      name: ref,
      start,
      end,
      height: 2.7,
      material: 'Brick',
      color: '#b9775a',
      ...more,
    });
    await call('new_project', {
      name: 'Cabin',
      schema,
      length_unit: 'millimetre',
      storeys: [{ name: 'Ground', elevation: 0 }],
    });
    const elements = [
      { kind: 'slab', outline: box(0, 8) },
      wall('South', [0, 0], [8, 0]),
      wall('East', [8, 0], [8, 5], { gable_height: 1.75 }),
      wall('North', [8, 5], [0, 5]),
      wall('West', [0, 5], [0, 0], { gable_height: 1.75 }),
      wall('Between', [5, 0], [5, 5]),
      { kind: 'door', wall: 'South', offset: 1.5 },
      { kind: 'door', wall: 'Between' },
      { kind: 'window', wall: 'South', offset: 3.5 },
      { kind: 'window', wall: 'East' },
      { kind: 'space', name: 'Living', outline: box(0, 5), height: 2.7 },
      { kind: 'space', name: 'Bedroom', outline: box(5, 8), height: 2.7 },
      { kind: 'roof', start: [0, 2.5], end: [8, 2.5], width: 5, z: 2.7, color: '#56626f' },
    ];
    expect((await call('create_elements', { elements })).notes).toBeUndefined();
    const { errors, products } = await readSavedFile(await savedBytes(used.api), 'rules');
    expect(errors).toEqual([]);
    expect(products.filter(({ ifc_class }) => ifc_class === 'IfcSpace').map(({ name }) => name)).toEqual([
      'Living',
      'Bedroom',
    ]);
    expect(products.filter(({ height }) => height).map(({ height }) => height)).toEqual([2.7, 4.45, 2.7, 4.45, 2.7]);
    const picture = await used.api.picture({ max_size: 600 });
    expect((await pixelsOf(picture)).share(([red, , blue]) => red > 1.5 * blue)).toBeGreaterThan(0.03);
  });
});

describe('refreshing', () => {
  it('discards a name and a shape that were changed in Blender, and keeps edits', async () => {
    const [{ global_id }] = await elementsOf(used.api, { name_contains: DOOR });
    const change = (path, value) => call('set_property', { collection: 'objects', name: DOOR, path, value });
    const scale = async () => (await call('get_property', { collection: 'objects', name: DOOR, path: 'scale' })).value;
    await call('edit_elements', note('kept'));
    await change('name', 'Renamed');
    expect((await call('refresh_view', { global_ids: [global_id] })).results).toEqual([
      { global_id, object: DOOR, renamed: true },
    ]);
    for (const [tool, input] of [
      ['refresh_geometry', { global_ids: [global_id] }],
      ['reload_project', {}],
    ]) {
      await change('scale', [2, 2, 2]);
      expect((await call('save_ifc_file', { output_path: 'saved.ifc', overwrite: true })).notes.join()).toContain(DOOR);
      await call(tool, input);
      expect(await scale()).toEqual([1, 1, 1]);
    }
    expect(await noteOf(used.api)).toBe('kept');
  });
});

describe('the API', () => {
  it('is searched, and called with entities by GlobalId or id', async () => {
    const { functions } = await call('search_ifc_api', { query: 'assign group' });
    expect(functions[0]).toMatchObject({ name: 'group.assign_group', allowed: true });
    const { result: group, changes } = await call('call_ifc_api', {
      name: 'group.add_group',
      arguments: { name: 'Phase' },
    });
    expect(changes).toContainEqual(
      expect.objectContaining({ id: group.id, old: null, new: expect.objectContaining({ Name: 'Phase' }) }),
    );
    const products = (await elementsOf(used.api, { name_contains: DOOR })).map(({ global_id }) => global_id);
    await call('call_ifc_api', { name: 'group.assign_group', arguments: { products, group: group.id } });
    expect(await namesOf(used.api, { selector: 'IfcDoor, group=Phase' })).toEqual([DOOR]);
  });

  it('refuses what is not on the list, and names the nearest to what does not exist', async () => {
    expect((await fail('call_ifc_api', { name: 'project.create_file' })).code).toBe('refused');
    expect((await fail('call_ifc_api', { name: 'group.add_grup' })).hint).toContain('group.add_group');
  });

  it('undoes a change of class', async () => {
    await call('edit_elements', note('before'));
    const [before, [door]] = [await savedEntities(used.api), await elementsOf(used.api, { name_contains: DOOR })];
    await call('call_ifc_api', {
      name: 'root.reassign_class',
      arguments: { product: door.global_id, ifc_class: 'IfcWindow' },
    });
    expect(await namesOf(used.api, { name_contains: 'Front door', ifc_class: 'IfcWindow' })).toHaveLength(1);
    await call('undo', {});
    expect(await savedEntities(used.api)).toEqual(before);
  });
});

describe('batch', () => {
  const create = { tool: 'create_elements', input: column('Post') };

  it('is one revision, in which later calls use earlier results', async () => {
    const before = await revision();
    const rename = {
      tool: 'edit_elements',
      input: { global_ids: { $result: '0.created.*.global_id' }, attributes: { Name: 'Mast' } },
    };
    const reply = await call('batch', {
      calls: [create, rename, { tool: 'list_elements', input: { name_contains: 'Mast' } }],
    });
    expect([reply.revision, reply.results[2].total]).toEqual([before + 1, 1]);
    await call('undo', {});
    expect(await namesOf(used.api, { selector: 'IfcColumn, Name=/Post|Mast/' })).toEqual([]);
  });

  it('refuses input that is nested without end', async () => {
    const body = `{"calls": [{"tool": "ping", "input": {"a": ${'['.repeat(50_000)}${']'.repeat(50_000)}}}]}`;
    await used.api.http('post', '/tools/batch').type('json').send(body).expect(400);
  });

  it.each([
    [{ tool: 'delete_elements', input: { names: ['IfcWall/None'] } }, 'element_not_found'],
    [{ tool: 'delete_elements', input: { global_ids: { $result: '0.made' } } }, 'invalid_input'],
    [{ tool: 'undo' }, 'invalid_input'],
    [{ tool: 'exec_python', input: { code: '1' } }, 'refused'],
  ])('applies nothing when it ends with %j', async (last, code) => {
    const before = await revision();
    const save = { tool: 'save_ifc_file', input: { output_path: 'never.ifc' } };
    const calls = [create, { tool: 'edit_elements', input: note('lost') }, save, last];
    expect(await fail('batch', { calls })).toMatchObject({ code, step: 3 });
    expect([await revision(), await noteOf(used.api)]).toEqual([before, undefined]);
    expect(await namesOf(used.api, { selector: 'IfcColumn, Name=Post' })).toEqual([]);
    expect(await used.api.fileNames()).not.toContain('never.ifc');
  });
});
