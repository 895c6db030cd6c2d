import { existsSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, beforeEach, describe, expect, test } from 'vitest';
import { operatorsWithoutVerdict, verdictOf } from '../../src/policy/operators/verdicts.js';
import { driver, notesOf } from '../scene/driver.js';
import { useFolder, useServer } from '../support/server.js';

const used = useServer({ allowExec: true });
const outside = useFolder();

// Two keys on one session, so that the scope is the only difference between them.
let withExec;
let withoutExec;
const trusted = driver(() => withExec);
const agent = driver(() => withoutExec);

const MARK = "open('marker', 'w').close()";
const marked = () => trusted.run("import os\nresult = os.path.exists('marker')");
const scriptsFolder = (path) => `bpy.utils.user_resource('SCRIPTS', path='${path}', create=True)`;

beforeAll(async () => {
  withExec = await used.api.session({ allow_exec: true });
  withoutExec = await withExec.withKey({ scopes: ['edit'] });
  await withExec.upload('mark.py', `bl_info = {'name': 'Mark'}\n${MARK}\nregister = unregister = lambda: None`);
});
beforeEach(async () => {
  await withExec.http('delete', `${withExec.path}/files/marker`);
  await trusted.call('reset_scene');
});

async function saveFileWithScript() {
  await agent.op('text.new');
  await agent.set('texts', 'Text', 'lines[0].body', MARK);
  await agent.set('texts', 'Text', 'name', 'auto.py');
  await agent.set('texts', 'auto.py', 'use_module', true);
  await agent.call('save', { filepath: 'script.blend', overwrite: true });
}

const operator = (idname, params = {}, area_type = 'VIEW_3D') => ['call_operator', { idname, params, area_type }];

describe('the marker appears with exec, and not without', () => {
  const ROWS = {
    exec_python: { rule: 'key_scope', call: ['exec_python', { code: MARK }] },
    execute_blender_code: { rule: 'key_scope', call: ['execute_blender_code', { code: MARK }] },
    execute_ifc_code: { rule: 'key_scope', call: ['execute_ifc_code', { code: MARK }] },
    'script.*': { rule: 'operator_runs_script', call: operator('script.python_file_run', { filepath: 'mark.py' }) },
    'text.run_script': {
      rule: 'operator_runs_script',
      prepare: () => agent.op('text.open', { filepath: 'mark.py' }),
      call: operator('text.run_script', {}, 'TEXT_EDITOR'),
    },
    'preferences.*': {
      rule: 'operator_installs_code',
      prepare: () => trusted.op('preferences.addon_install', { filepath: 'mark.py' }),
      call: operator('preferences.addon_enable', { module: 'mark' }),
    },
    'an evaluated parameter': {
      rule: 'operator_evaluates_text',
      call: operator('wm.context_set_value', { data_path: 'scene.frame_end', value: `${MARK} or 9` }),
    },
    presets: {
      rule: 'operator_runs_script',
      call: operator('script.execute_preset', { filepath: 'mark.py', menu_idname: 'RENDER_PT_format_presets' }),
    },
    'node settings': {
      rule: 'node_settings',
      call: operator(
        'node.add_node',
        { type: 'ShaderNodeMath', settings: [{ name: 'label', value: `${MARK} or 'x'` }] },
        'NODE_EDITOR',
      ),
    },
    'anim.keying_set_export': {
      rule: 'operator_runs_script',
      prepare: () => agent.op('anim.keying_set_add'),
      call: operator('anim.keying_set_export', { filepath: 'marker' }),
    },
    app_template: {
      rule: 'app_template',
      // The bridge keeps the user's script folder off the import path, so the template could not fire from there.
      prepare: () =>
        trusted.run(`import shutil, sys
shutil.copy('mark.py', ${scriptsFolder('startup/bl_app_templates_user/Marking')} + '/__init__.py')
sys.modules['bl_app_templates_user'] = package = type(sys)('bl_app_templates_user')
package.__path__ = [${scriptsFolder('startup/bl_app_templates_user')}]`),
      call: operator('wm.read_homefile', { app_template: 'Marking' }),
    },
    use_scripts: {
      rule: 'use_scripts',
      prepare: saveFileWithScript,
      call: operator('wm.open_mainfile', { filepath: 'script.blend', use_scripts: true }),
    },
  };

  test.each(Object.keys(ROWS))('%s', async (row) => {
    const { rule, prepare, call } = ROWS[row];
    await prepare?.();
    expect(await agent.fail(...call)).toMatchObject({ status: 403, rule, hint: expect.stringMatching(/exec/) });
    expect((await agent.call('ping')).allow_exec).toBe(false);
    expect(await marked()).toBe(false);
    await trusted.call(...call);
    expect(await marked()).toBe(true);
  });
});

test.each([
  ['console.execute', {}, 'operator_runs_script'],
  ['render.preset_add', { name: 'Mine' }, 'operator_runs_script'],
  ['node.render_changed', {}, 'operator_runs_script'],
  ['extensions.package_install_files', {}, 'operator_installs_code'],
  ['wm.url_open', {}, 'operator_starts_program'],
  ['wm.path_open', {}, 'operator_starts_program'],
  ['image.external_edit', {}, 'operator_starts_program'],
  ['asset.open_containing_blend_file', {}, 'operator_starts_program'],
  ['wm.context_toggle', {}, 'operator_evaluates_text'],
  ['wm.properties_edit_value', {}, 'operator_evaluates_text'],
  ['wm.read_factory_settings', { app_template: 'Sculpting' }, 'app_template'],
  ['wm.open_mainfile', { filepath: 'script.blend', load_ui: true }, 'load_ui'],
  ['wm.previews_batch_generate', { use_scenes: true }, 'operator_manages_blender'],
  ['wm.previews_batch_clear', { use_trusted: true }, 'operator_manages_blender'],
])('%s %j is refused', async (idname, params, rule) => {
  expect(await agent.failOp(idname, params)).toMatchObject({ status: 403, rule });
});

test('every operator that takes node settings refuses them, and a node can be added without', async () => {
  const { operators } = await agent.call('search_operators', { query: 'node.', limit: 5000 });
  const taking = [];
  for (const { idname } of operators.filter((each) => /\.(add|swap)_/.test(each.idname))) {
    const { properties } = await agent.call('describe_operator', { idname });
    if (properties.some(({ struct }) => struct === 'NodeSetting')) taking.push(idname);
  }
  expect(taking.length).toBeGreaterThanOrEqual(12);
  const settings = [{ name: 'label', value: MARK }];
  for (const idname of taking) expect((await agent.failOp(idname, { settings })).status, idname).toBe(403);
  await agent.op('node.add_node', { type: 'ShaderNodeMath' }, { area_type: 'NODE_EDITOR' });
  expect(await agent.get('materials', 'Material', 'node_tree.nodes["Math"].type')).toBe('MATH');
});

test('an operator of older Blenders that evaluated paths cannot be called', async () => {
  const idname = 'anim.update_animated_transform_constraints';
  expect((await agent.failOp(idname)).status).toBe(404);
  expect(verdictOf(idname)?.kind).toBe('exec');
});

test('no render can be started as a job', async () => {
  const problem = await agent.failOp('render.render', {}, { execution_context: 'INVOKE_DEFAULT' });
  expect(problem).toMatchObject({ status: 400, detail: expect.stringMatching(/execution_context/) });
});

test("a file's scripts stay off however it is loaded, with exec too", async () => {
  await saveFileWithScript();
  const { revision } = await withExec.info();
  for (const { call, op } of [agent, trusted]) {
    await trusted.run('bpy.context.preferences.filepaths.use_scripts_auto_execute = True');
    await op('wm.open_mainfile', { filepath: 'script.blend' });
    await call('open_file', { filepath: 'script.blend' });
    await call('restore', { revision });
    expect(await agent.get('texts', 'auto.py', 'use_module')).toBe(true);
  }
  expect(await marked()).toBe(false);
});

test('Freestyle cannot be switched on, and is switched off in what is opened or linked', async () => {
  expect((await agent.failSet('scenes', 'Scene', 'render.use_freestyle', true)).rule).toBe('freestyle');
  await trusted.set('scenes', 'Scene', 'render.resolution_percentage', 2);
  await trusted.set('scenes', 'Scene', 'render.use_freestyle', true);
  await trusted.set('scenes', 'Scene', 'name', 'Lines');
  await trusted.call('save', { filepath: 'lines.blend' });
  const { revision } = await trusted.op('mesh.primitive_cone_add');
  await trusted.call('restore', { revision: 0 });
  await trusted.graph();
  await trusted.call('restore', { revision });
  expect(await agent.get('scenes', 'Lines', 'render.use_freestyle')).toBe(true);
  expect(notesOf(await agent.op('render.render'))).toMatch(/Freestyle/);
  await agent.call('reset_scene');
  const linked = await agent.op('wm.link', { directory: 'lines.blend/Scene', filename: 'Lines' });
  expect(notesOf(linked)).toMatch(/Freestyle.*"Lines"/);
  await trusted.op('object.select_all');
  expect(notesOf(await agent.call('open_file', { filepath: 'lines.blend' }))).toMatch(/Freestyle/);
  expect(await agent.get('scenes', 'Lines', 'render.use_freestyle')).toBe(false);
  await agent.op('render.render');
  await agent.call('screenshot');
});

test('drivers do arithmetic, and never run Python', async () => {
  await trusted.run(`for axis, text in enumerate(["2 + 3", "${MARK} or 7", "len('abc')"]):
    bpy.data.objects['Cube'].driver_add('location', axis).driver.expression = text`);
  expect((await agent.info('Cube')).location).toEqual([5, 0, 0]);
  const path = 'animation_data.drivers[0].driver.expression';
  expect((await trusted.failSet('objects', 'Cube', path, MARK)).rule).toBe('python_driver');
  expect(await marked()).toBe(false);
});

test('ordinary work needs no exec', async () => {
  for (const shape of ['cube', 'uv_sphere', 'cone', 'monkey']) await agent.op(`mesh.primitive_${shape}_add`);
  await agent.op('object.modifier_add', { type: 'BEVEL' });
  for (let slots = 0; slots < 2; slots++) await agent.op('object.material_slot_add');
  expect((await agent.info('Suzanne')).materials).toEqual([null, null]);
  expect(await agent.get('objects', 'Suzanne', 'material_slots')).toHaveLength(2);
  const { checkpoint } = await agent.call('checkpoint');
  for (const [collection, name, path, value] of [
    ['objects', 'Suzanne', 'location', [1, 2, 3]],
    ['objects', 'Suzanne', 'modifiers["Bevel"].width', 0.25],
    ['scenes', 'Scene', 'render.engine', 'CYCLES'],
    ['scenes', 'Scene', 'render.resolution_x', 64],
    ['scenes', 'Scene', 'cycles.samples', 2],
    ['scenes', 'Scene', 'cycles.device', 'CPU'],
    ['workspaces', 'Layout', 'name', 'Mine'],
    ['scenes', 'Scene', 'camera', null],
  ]) {
    expect((await agent.set(collection, name, path, value)).value).toEqual(value);
  }
  expect((await agent.call('screenshot')).temporary_camera).toBe(true);
  await agent.op('object.select_all', { action: 'DESELECT' });
  await agent.op('object.select_pattern', { pattern: 'C[ou]*' });
  await agent.op('object.delete');
  expect(await agent.names()).toEqual(['Camera', 'Light', 'Sphere', 'Suzanne']);
  expect((await agent.call('restore', { checkpoint_id: checkpoint })).objects).toBe(7);
});

test('every operator of the live registry has a verdict', async () => {
  const { operators, truncated } = await agent.call('search_operators', { query: '', limit: 5000 });
  expect([operators.length > 2000, truncated]).toEqual([true, false]);
  expect(operatorsWithoutVerdict(operators)).toEqual([]);
});

describe('paths stay in the workspace, with exec too', () => {
  const file = join(outside, 'mine.obj');
  writeFileSync(file, 'v 0 0 0');

  test.each([
    operator('wm.obj_import', { filepath: file }),
    operator('wm.obj_import', { directory: '.', files: [{ name: '../../mine.obj' }] }),
    operator('wm.stl_export', { filepath: 'a/../../out.stl' }),
    operator('export_scene.gltf', { filepath: 'a.gltf', export_texture_dir: '../maps' }),
    operator('wm.append', { directory: outside, filename: 'Cube' }),
    ['set_property', { collection: 'scenes', name: 'Scene', path: 'render.filepath', value: file }],
    ['set_property', { collection: 'scenes', name: 'Scene', path: 'render.filepath', value: '//../out' }],
    ['save', { filepath: '..\\out.blend' }],
    ['open_file', { filepath: file }],
  ])('%s %j', async (tool, input) => {
    expect(await trusted.fail(tool, input)).toMatchObject({ status: 403, rule: 'path_outside_workspace' });
  });

  test('a symbolic link is not followed, though only an unconfined Blender could make one', async () => {
    const link = join(await trusted.run('import os\nresult = os.getcwd()'), 'link');
    symlinkSync(outside, link);
    const problems = [
      await agent.failOp('wm.obj_import', { filepath: 'link/mine.obj' }),
      await agent.failOp('wm.stl_export', { filepath: 'link/out.stl' }),
      await agent.failSet('scenes', 'Scene', 'render.filepath', 'link/out.png'),
    ];
    expect(problems.map(({ rule }) => rule)).toEqual(Array(3).fill('path_outside_workspace'));
    await agent.op('wm.stl_export', { filepath: 'in.stl' });
    expect((await withExec.fileNames()).join()).not.toContain('mine.obj');
    expect(existsSync(join(outside, 'out.stl'))).toBe(false);
    rmSync(link);
  });

  test("an opened file's links are pointed inside, and reported", async () => {
    await trusted.run(`image = bpy.data.images.new('Far', 1, 1)
image.source, image.filepath, image.use_fake_user = 'FILE', ${JSON.stringify(join(outside, 'far.png'))}, True
bpy.ops.wm.save_as_mainfile(filepath='links.blend', copy=True, relative_remap=False)`);
    expect(notesOf(await agent.call('open_file', { filepath: 'links.blend' }))).toMatch(/"Far".*outside/);
    expect(await agent.get('images', 'Far', 'filepath')).toBe('far.png');
  });
});
