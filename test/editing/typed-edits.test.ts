import { afterEach, describe, expect, it } from 'vitest';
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
