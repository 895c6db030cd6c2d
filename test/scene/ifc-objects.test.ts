import { beforeAll, beforeEach, expect, test } from 'vitest';
import { sampleFile } from '../support/models.js';
import { useServer } from '../support/server.js';
import { datablock, driver, near, notesOf } from './driver.js';

const used = useServer({ allowExec: true });
let session;
let start;
const { call, op, get, set, info, select, graph, names, run, kill } = driver(() => session);

const DOOR = 'IfcDoor/Front door';
const BEAM = 'IfcBeam/Porch beam';
const SLAB = 'IfcSlab/Porch slab';
let WALL;

/** What the model says, whatever Blender holds. */
async function element(name) {
  const { elements } = await call('list_elements', { ifc_class: name.split('/')[0], limit: 200 });
  return elements.find((each) => each.name === name);
}
const placement = async (name) => (await element(name)).location;
const plus = (point, shift) => point.map((value, axis) => value + shift[axis]);
const saved = async () => notesOf(await call('save_ifc_file', { dry_run: true }));

beforeAll(async () => {
  session = await used.api.session({ allow_exec: true }, used.sample);
  start = (await session.info()).revision;
  WALL = (await names()).find((name) => /^IfcWall\/.*South wall/.test(name));
});
beforeEach(() => call('restore', { revision: start }));

test('set_property moves the placement by exactly what was meant, and undo moves the object back', async () => {
  const [x, y, z] = await placement(BEAM);
  const reply = await set('objects', BEAM, 'location.x', 12.3);
  expect(reply.entities.created + reply.entities.modified).toBeGreaterThan(0);
  expect(reply.notes).toBeUndefined();
  expect(await placement(BEAM)).toEqual([12.3, y, z]);
  const exact = `
import ifcopenshell.util.placement as p
result = p.get_local_placement(ifc.by_type('IfcBeam')[0].ObjectPlacement)[0, 3]`;
  expect(await run(exact, 'execute_ifc_code')).toBeCloseTo(12.3, 12);
  await call('undo', { steps: 2 });
  expect((await info(BEAM)).location).toEqual(near([x, y, z]));
});

test('a wall takes its door along once, whether or not the door is selected too', async () => {
  const [wall, door] = [await placement(WALL), await placement(DOOR)];
  await select(WALL);
  await op('transform.translate', { value: [0, -1, 0] });
  expect((await info(DOOR)).location).toEqual(near(plus(door, [0, -1, 0])));
  await select(DOOR, WALL);
  await op('transform.translate', { value: [0, -1, 0] });
  expect(await placement(WALL)).toEqual(near(plus(wall, [0, -2, 0])));
  expect(await placement(DOOR)).toEqual(near(plus(door, [0, -2, 0])));
  expect(await saved()).toBe('');
});

test('turning everything at once keeps the building together', async () => {
  const [x, y, z] = await placement(DOOR);
  await op('object.select_all', { action: 'SELECT' });
  const reply = await op('transform.rotate', { value: Math.PI, orient_axis: 'Z', center_override: [0, 0, 0] });
  expect(reply.notes).toBeUndefined();
  expect(await placement(DOOR)).toEqual(near([-x, -y, z]));
});

test('code moves placements, and so does an object that is switched off', async () => {
  const beam = await placement(BEAM);
  await run(`bpy.data.objects['${BEAM}'].location.z += 1`);
  await set('objects', BEAM, 'hide_viewport', true);
  await set('objects', BEAM, 'location.x', 7);
  expect(await placement(BEAM)).toEqual(near([7, beam[1], beam[2] + 1]));
});

test('deleting an object deletes its element with its dependants, and undo brings both back', async () => {
  await select(WALL);
  expect(notesOf(await op('object.delete'))).toMatch(/deleted from the model/);
  expect(await element(DOOR)).toBeUndefined();
  expect(await names()).not.toContain(DOOR);
  await call('undo');
  expect(await names()).toEqual(expect.arrayContaining([WALL, DOOR]));
  await op('object.select_all', { action: 'SELECT' });
  await op('object.delete');
  expect(await names()).toEqual([]);
  expect((await call('list_elements', { ifc_class: 'IfcProduct' })).total).toBe(0);
});

test('objects follow edits of the model', async () => {
  const { global_id, location } = await element(BEAM);
  await set('objects', BEAM, 'scale', [1, 2, 1]);
  await call('transform_elements', { global_ids: [global_id], translate: [0, 0, 2] });
  await call('edit_elements', { global_ids: [global_id], attributes: { Name: 'Lintel' } });
  expect(await info('IfcBeam/Lintel')).toMatchObject({
    location: near(plus(location, [0, 0, 2])),
    scale: near([1, 2, 1]),
  });
  await call('delete_elements', { global_ids: [global_id] });
  expect(await names()).not.toContain('IfcBeam/Lintel');
  await call('undo');
  expect((await info('IfcBeam/Lintel')).scale).toEqual(near([1, 2, 1]));
});

const material = async (name) => (await info(name)).materials[0];
const UNHELD = {
  scale: ['transform', () => set('objects', BEAM, 'scale', [1, 1, 3])],
  'a new origin': ['mesh', () => op('object.origin_set', { type: 'ORIGIN_GEOMETRY' })],
  'a modifier': ['modifiers', () => op('object.modifier_add', { type: 'BEVEL' })],
  'a mesh edit': ['mesh', async () => set('meshes', (await info(BEAM)).data, 'vertices[0].co.z', 5)],
  'smooth shading': ['mesh', () => op('object.shade_smooth')],
  'a colour': ['materials', async () => set('materials', await material(BEAM), 'diffuse_color', [1, 0, 0, 1])],
  'a metal': ['materials', async () => set('materials', await material(BEAM), 'metallic', 1)],
  'a new name': ['name', () => set('objects', BEAM, 'name', 'Mine')],
  'a parent': ['parent', () => set('objects', BEAM, 'parent', datablock('OBJECT', SLAB))],
  'a setting': ['settings', () => set('objects', BEAM, 'display_type', 'WIRE')],
  'a custom property': ['custom properties', () => set('objects', BEAM, '["cost"]', 3)],
};

test.each(Object.keys(UNHELD))('%s is reported, kept, and discarded on request', async (kind) => {
  const [trait, change] = UNHELD[kind];
  await select(BEAM);
  const [before, { global_id, location }] = [await info(BEAM), await element(BEAM)];
  const reply = await change();
  expect(notesOf(reply)).toMatch(new RegExp(`IFC cannot hold.*Porch beam" \\([^)]*${trait}`));
  // A parent without an inverse does move its child.
  if (trait !== 'parent') expect((await element(BEAM)).location).toEqual(location);
  const changed = await graph();

  // Coming back to a revision loads it as a recovery does.
  await call('restore', { revision: start });
  await graph();
  await call('restore', { revision: reply.revision });
  expect(await graph()).toEqual(changed);
  expect(await saved()).toMatch(new RegExp(`IFC cannot hold.*${trait}`));

  if (trait === 'materials') await call('reload_project');
  else await call(trait === 'name' ? 'refresh_view' : 'refresh_geometry', { global_ids: [global_id] });
  expect(await saved()).toBe('');
  const { scale, dimensions, modifiers, materials, parent, custom_properties } = before;
  expect(await info(BEAM)).toMatchObject({
    scale,
    dimensions: near(dimensions),
    modifiers,
    materials,
    parent,
    custom_properties,
  });
  if (trait === 'materials') expect(await get('materials', materials[0], 'diffuse_color')).not.toEqual([1, 0, 0, 1]);
});

test('a change that is taken back is no longer reported', async () => {
  await set('objects', BEAM, 'scale.z', 3);
  await set('objects', BEAM, 'scale.z', 1);
  await select(BEAM);
  await op('object.mode_set', { mode: 'EDIT' });
  await op('object.mode_set', { mode: 'OBJECT' });
  expect(await saved()).toBe('');
});

test('a duplicate is reported as no part of the model, and moves alone', async () => {
  const beam = await placement(BEAM);
  await select(BEAM);
  const reply = await op('object.duplicate_move', { TRANSFORM_OT_translate: { value: [0, 0, 1] } });
  expect(notesOf(reply)).toMatch(/not in the IFC model: "IfcBeam\/Porch beam.001"/);
  expect(await saved()).toMatch(/1 Blender objects are no part/);
  expect(await placement(BEAM)).toEqual(beam);
  expect((await call('list_elements', { ifc_class: 'IfcBeam' })).total).toBe(1);
});

test('a kill loses nothing of moves, changes, selection, hiding and edit mode', async () => {
  await set('objects', WALL, 'location.y', -1);
  await set('objects', BEAM, 'scale', [1, 2, 3]);
  await set('objects', BEAM, 'location.z', 4);
  await set('objects', DOOR, 'hide_render', true);
  await set('materials', await material(SLAB), 'roughness', 0.25);
  await select(SLAB);
  await op('object.mode_set', { mode: 'EDIT' });
  await op('mesh.select_all', { action: 'SELECT' });
  await op('mesh.subdivide');
  await op('transform.translate', { value: [0, 0, -1] });
  const look = async () => [await graph(), await info(SLAB), await saved(), await session.picture({ max_size: 200 })];
  const before = await look();
  await kill();
  expect(await look()).toEqual(before);
  expect(await get('materials', await material(SLAB), 'roughness')).toBe(0.25);
  expect(await get('objects', DOOR, 'hide_render')).toBe(true);
  expect((await placement(BEAM))[2]).toBe(4);
});

test('replacing the scene by an operator leaves the model whole', async () => {
  expect(notesOf(await op('wm.read_homefile'))).toMatch(/model is still open/);
  expect(await names()).toEqual(expect.arrayContaining(['Cube', BEAM]));
  await op('wm.save_as_mainfile', { filepath: 'house.blend', copy: true });
  const { notes } = await op('wm.append', { directory: 'house.blend/Object', filename: 'Cube' });
  expect(notes).toEqual([expect.stringContaining('"Cube.001"')]);
});

test('far from the origin, and in millimetres, a move keeps its precision', async () => {
  const file = await sampleFile(used.api, { origin: [512_345.678, 5_412_345.678, 0], length_unit: 'millimetre' });
  await session.upload('far.ifc', file.bytes).expect(201);
  await call('open_file', { filepath: 'far.ifc' });
  const before = await placement(BEAM);
  const { scene_origin } = await call('get_scene_info');
  expect(plus((await info(BEAM)).location, scene_origin)).toEqual(near(before));
  await select(BEAM);
  await op('transform.translate', { value: [0.001, 0, 0] });
  expect(await placement(BEAM)).toEqual(near(plus(before, [0.001, 0, 0]), 6));
});
