import { describe, expect, it } from 'vitest';
import { type OperatorInfo, OperatorRegistry } from '../../src/blender/operator-registry.js';
import { decideOperator } from '../../src/policy/operators/decide.js';
import { cataloguedOperators, operatorsWithoutVerdict } from '../../src/policy/operators/verdicts.js';

function parameter(name, facts = {}) {
  return { name, type: 'STRING', description: '', ...facts };
}

function operator(idname, properties = [], facts = {}): OperatorInfo {
  return { idname, name: '', description: '', python_module: null, properties, ...facts };
}

function decide(info, params = {}, { exec = false, extra = [] } = {}) {
  return decideOperator(info, params, { exec, extraOperators: new Set(extra) });
}

const refusedBy = (rule) => ({ refusal: { rule } });
const filepath = parameter('filepath', { subtype: 'FILE_PATH' });
const files = parameter('files', { struct: 'OperatorFileListElement', properties: [parameter('name')] });

describe('the catalogue', () => {
  it('gives each operator one verdict', () => {
    const names = cataloguedOperators();
    expect(new Set(names).size).toBe(names.length);
    expect(names.filter((name) => !/^[a-z0-9_]+\.[a-z0-9_]+$/.test(name))).toEqual([]);
  });

  it('names the operators that it lacks', () => {
    expect(operatorsWithoutVerdict([operator('object.delete'), operator('addon.new')])).toEqual(['addon.new']);
  });

  it.each([
    ['script.python_file_run', 'operator_runs_script'],
    ['console.execute', 'operator_runs_script'],
    ['text.run_script', 'operator_runs_script'],
    ['render.preset_add', 'operator_runs_script'],
    ['anim.keying_set_export', 'operator_runs_script'],
    ['anim.update_animated_transform_constraints', 'operator_runs_script'],
    ['node.render_changed', 'operator_runs_script'],
    ['wm.context_set_value', 'operator_evaluates_text'],
    ['uilist.entry_add', 'operator_evaluates_text'],
    ['preferences.addon_enable', 'operator_installs_code'],
    ['extensions.package_install', 'operator_installs_code'],
    ['wm.url_open', 'operator_starts_program'],
    ['wm.path_open', 'operator_starts_program'],
    ['image.external_edit', 'operator_starts_program'],
    ['asset.open_containing_blend_file', 'operator_starts_program'],
    ['node.shader_script_update', 'operator_compiles_shader'],
  ])('allows %s only with exec', (idname, rule) => {
    expect(decide(operator(idname), {}, { extra: [idname] })).toMatchObject({
      refusal: { rule, reason: expect.stringContaining(idname), remedy: expect.stringContaining('--allow-exec') },
    });
    expect(decide(operator(idname), {}, { exec: true })).toMatchObject({ replayable: false, touchesFiles: true });
  });

  it.each([
    ['wm.quit_blender', 'operator_manages_blender'],
    ['wm.previews_batch_generate', 'operator_manages_blender'],
    ['ed.undo', 'operator_undo_stack'],
    ['file.unpack_all', 'operator_unchecked_paths'],
    ['view3d.select', 'operator_needs_interface'],
  ])('refuses %s under every setting', (idname, rule) => {
    expect(decide(operator(idname), {}, { exec: true, extra: [idname] })).toMatchObject(refusedBy(rule));
  });

  it('refuses an unknown operator, even with exec, until a setting names it', () => {
    const addon = operator('addon.new');
    expect(decide(addon, {}, { exec: true })).toMatchObject({
      refusal: { rule: 'operator_not_reviewed', remedy: expect.stringContaining('--allow-operator addon.new') },
    });
    expect(decide(addon, {}, { extra: ['addon.new'] })).toMatchObject({ replayable: false, touchesFiles: true });
  });

  it('still refuses a named operator that evaluates text or uses presets', () => {
    const evaluates = operator('addon.new', [parameter('data_path')], { python_module: 'addon' });
    const presets = operator('addon.new', [], { python_module: 'addon.presets' });
    expect(decide(evaluates, {}, { extra: ['addon.new'] })).toMatchObject(refusedBy('operator_evaluates_text'));
    expect(decide(presets, {}, { extra: ['addon.new'] })).toMatchObject(refusedBy('operator_runs_script'));
  });
});

describe('parameters', () => {
  it.each(['use_scripts', 'load_ui'])('refuses %s without exec, and otherwise sends it as false', (name) => {
    const open = operator('wm.open_mainfile', [parameter(name, { type: 'BOOLEAN' })]);
    expect(decide(open, { [name]: true })).toMatchObject(refusedBy(name));
    expect(decide(open, { [name]: 1 })).toMatchObject(refusedBy(name));
    expect(decide(open)).toMatchObject({ params: { [name]: false } });
    expect(decide(open, { [name]: true }, { exec: true })).toMatchObject({ params: { [name]: true } });
  });

  it('refuses an application template', () => {
    const reset = operator('wm.read_factory_settings', [parameter('app_template')]);
    expect(decide(reset, { app_template: 'Sculpting' })).toMatchObject(refusedBy('app_template'));
    expect(decide(reset, { app_template: '' })).not.toHaveProperty('refusal');
  });

  it('allows a node without settings', () => {
    const add = operator('node.add_node', [parameter('settings', { struct: 'NodeSetting' })]);
    const settings = [{ name: 'label', value: '1' }];
    expect(decide(add, { settings })).toMatchObject(refusedBy('node_settings'));
    expect(decide(add, { settings: [] })).toMatchObject({ touchesFiles: false });
    expect(decide(add, { settings }, { exec: true })).toMatchObject({ touchesFiles: true });
  });

  it('never starts a background job', () => {
    const alembic = operator('wm.alembic_export', [parameter('as_background_job')]);
    expect(decide(alembic, { as_background_job: true }, { exec: true })).toMatchObject({
      params: { as_background_job: false },
    });
  });

  it('replays only calls that a saved scene determines', () => {
    expect(decide(operator('mesh.primitive_cube_add'), { size: 1 })).toMatchObject({ replayable: true });
    for (const [idname, params] of [
      ['mesh.primitive_cube_add', { align: 'VIEW' }],
      ['object.duplicate_move', { TRANSFORM_OT_translate: { orient_type: 'VIEW' } }],
      ['object.select_random', {}],
      ['render.render', {}],
    ]) {
      expect(decide(operator(idname), params)).toMatchObject({ replayable: false });
    }
  });
});

describe('paths', () => {
  const importer = operator('wm.obj_import', [
    filepath,
    files,
    ...['directory', 'filename', 'export_texture_dir', 'import_textures_dir'].map((name) => parameter(name)),
  ]);

  it.each([
    { filepath: '/outside.obj' },
    { filepath: '//beside.obj' },
    { filepath: 'a/../../outside.obj' },
    { directory: '..' },
    { directory: 'a', files: [{ name: 'fine.obj' }, { name: '..\\..\\outside.obj' }] },
    { filename: '../outside' },
    { export_texture_dir: '../outside' },
    { import_textures_dir: 'C:\\outside' },
  ])('refuses %j, with exec too', (params) => {
    expect(decide(importer, params, { exec: true })).toMatchObject(refusedBy('path_outside_workspace'));
  });

  it('gives files and folders one spelling, and lists them for the bridge', () => {
    expect(decide(importer, { filepath: 'a\\b.obj', directory: '.', import_textures_dir: 'maps' })).toEqual({
      params: { filepath: 'a/b.obj', directory: './', import_textures_dir: 'maps/' },
      pathParameters: ['filepath', 'directory', 'import_textures_dir'],
      runsCode: false,
      replayable: false,
      touchesFiles: true,
    });
  });

  it('rejects a path that no file could have', () => {
    expect(() => decide(importer, { filepath: 'a\0.obj' })).toThrow(/control character/);
  });
});

describe('the registry', () => {
  const registry = new OperatorRegistry([
    operator('mesh.primitive_cube_add', [], { name: 'Add Cube', description: 'Construct a mesh' }),
    operator('uv.cube_project', [], { name: 'Project', description: 'Unwrap a mesh' }),
    operator('object.box', [], { name: 'Cube', description: '' }),
    operator('curve.cube_fit', [], { name: 'Fit', description: '' }),
    operator('object.other', [], { name: 'Other', description: 'Like a CUBE' }),
  ]);
  const found = (query, limit = 20) => registry.search(query, limit).operators.map(({ idname }) => idname);

  it('ranks the idname over the label over the description, and ties by idname', () => {
    expect(found('Cube')).toEqual([
      'mesh.primitive_cube_add',
      'curve.cube_fit',
      'uv.cube_project',
      'object.box',
      'object.other',
    ]);
  });

  it('needs every word, and counts matches beyond the limit', () => {
    expect(found('mesh uv')).toEqual(['uv.cube_project']);
    expect(found('sphere')).toEqual([]);
    expect(registry.search('', 1)).toMatchObject({ total: 5, operators: [{ idname: 'curve.cube_fit' }] });
  });

  it('suggests the nearest name', () => {
    expect(() => registry.get('mesh.primitive_cub_add')).toThrow(
      expect.objectContaining({ code: 'not_found', hint: expect.stringContaining('are mesh.primitive_cube_add') }),
    );
  });
});
