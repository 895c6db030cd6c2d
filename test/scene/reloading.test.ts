import { beforeAll, expect, test } from 'vitest';
import { useServer } from '../support/server.js';
import { datablock, driver, notesOf } from './driver.js';

const used = useServer({ allowExec: true, spares: 0 });
let start;
const { call, op, set, select, graph, run } = driver(() => used.api);

const BEAM = 'IfcBeam/Porch beam';
const SLAB = 'IfcSlab/Porch slab';
const STOREY = 'IfcBuildingStorey/Ground Floor';
const beam = `beam = bpy.data.objects['${BEAM}']\n`;

async function raiseBeam() {
  await call('transform_elements', { ifc_class: 'IfcBeam', translate: [0, 0, 1] });
}

beforeAll(async () => {
  await used.api.http('patch', used.api.path).send({ allow_exec: true }).expect(200);
  start = (await used.api.info()).revision;
});

const EDITS = {
  joining: () => select(BEAM, SLAB).then(() => op('object.join')),
  converting: () => op('object.convert', { target: 'CURVE' }),
  'applying the transform': () => op('object.transform_apply'),
  'a linked duplicate': () => op('object.duplicate', { linked: true }),
  hiding: () => op('object.hide_view_set'),
  unlinking: () => op('collection.objects_remove_all'),
  'a new collection': () => op('collection.create', { name: 'Mine' }),
  'another of the collections': () =>
    run(`${beam}beam.users_collection[0].objects.unlink(beam)\nbpy.data.collections['Spaces'].objects.link(beam)`),
  'a renamed collection': () => set('collections', STOREY, 'name', 'Mine'),
  'an excluded collection': () =>
    set('scenes', 'Scene', `view_layers[0].layer_collection.children["${STOREY}"].exclude`, true),
  'a removed collection': () => run(`bpy.data.collections.remove(bpy.data.collections['${STOREY}'])`),
  'a new scene': () => op('scene.new', { type: 'NEW' }),
  'a copied scene': () => op('scene.new', { type: 'FULL_COPY' }),
  'a child': () =>
    op('mesh.primitive_cube_add').then(() => set('objects', 'Cube', 'parent', datablock('OBJECT', BEAM))),
  'a parent that moves': async () => {
    await select(BEAM, SLAB);
    await op('object.parent_set');
    await op('transform.translate', { value: [1, 0, 0] });
  },
  keyframes: async () => {
    await op('anim.keyframe_insert_by_name', { type: 'Location' });
    await set('scenes', 'Scene', 'frame_current', 9);
    await set('objects', BEAM, 'location.z', 9);
    await op('anim.keyframe_insert_by_name', { type: 'Location' });
    await set('scenes', 'Scene', 'frame_current', 5);
  },
  'a constraint': async () => {
    await op('object.constraint_add', { type: 'COPY_LOCATION' });
    await set('objects', BEAM, 'constraints[0].target', datablock('OBJECT', SLAB));
  },
  'a cutter': async () => {
    await op('mesh.primitive_cube_add');
    await op('object.modifier_add', { type: 'BOOLEAN' });
    await set('objects', 'Cube', 'modifiers[0].object', datablock('OBJECT', SLAB));
  },
  'a material of its own': async () => {
    await op('material.new');
    await set('objects', BEAM, 'material_slots[0].material', datablock('MATERIAL', 'Material'));
  },
  'edit mode': () => op('object.mode_set', { mode: 'EDIT' }),
  'no size': () => set('objects', BEAM, 'scale', [0, 0, 0]),
  'a taken name': () => op('mesh.primitive_cube_add').then(() => set('objects', 'Cube', 'name', BEAM)),
};

test.each(Object.keys(EDITS))('%s, then an edit of the model: the scene loads as it was', async (edit) => {
  const look = async () => ({
    graph: await graph(),
    info: await call('get_scene_info'),
    notes: notesOf(await call('save_ifc_file', { dry_run: true })),
  });
  await call('restore', { revision: start });
  await select(BEAM);
  await EDITS[edit]();
  if ((await call('list_elements', { ifc_class: 'IfcBeam' })).total) await raiseBeam();
  const [before, { revision }] = [await look(), await used.api.info()];
  // Coming back to a revision loads it as a recovery does.
  await call('restore', { revision: 0 });
  await graph();
  await call('restore', { revision });
  expect(await look()).toEqual(before);
});
