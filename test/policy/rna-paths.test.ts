import { expect, it } from 'vitest';
import { mayNameFile, refusePropertyRead, refusePropertyWrite } from '../../src/policy/rna-paths.js';

it.each([
  ['render.use_freestyle', true, 'freestyle'],
  ['view_layers["a.b"].use_freestyle', 1, 'freestyle'],
  ['cycles.shading_system', true, 'shader_script'],
  ['node_tree.nodes["Script"].bytecode', 'x', 'shader_script'],
])('allows setting %s only with exec', (path, value, rule) => {
  expect(refusePropertyWrite('scenes', path, value, { exec: false })).toMatchObject({ rule });
  expect(refusePropertyWrite('scenes', path, value, { exec: true })).toBeUndefined();
});

it.each([
  ['render.use_freestyle', false],
  ['["my.use_freestyle"]', true],
  ['render.engine', 'CYCLES'],
])('allows setting %s to %s', (path, value) => {
  expect(refusePropertyWrite('scenes', path, value, { exec: false })).toBeUndefined();
});

it('keeps the interface out of reach, with exec too', () => {
  expect(refusePropertyRead('window_managers')).toMatchObject({ rule: 'interface_property' });
  expect(refusePropertyWrite('screens', 'name', '', { exec: true })).toMatchObject({ rule: 'interface_property' });
  expect(refusePropertyRead('workspaces')).toBeUndefined();
});

it('tells which writes may name a file', () => {
  expect(mayNameFile('filepath', 'wood.png')).toBe(true);
  expect(mayNameFile('nodes["Import"].inputs[0].default_value', 'points.csv')).toBe(true);
  expect(mayNameFile('nodes["Math"].inputs[0].default_value', 2)).toBe(false);
  expect(mayNameFile('name', 'Wall')).toBe(false);
});
