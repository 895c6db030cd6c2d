import { expect, test, vi } from 'vitest';
import { driver } from '../scene/driver.js';
import { useServer } from '../support/server.js';

// Every operator of the pinned Blender has a verdict, so some lose theirs here, as if they were a newer Blender's.
vi.mock(import('../../src/policy/operators/verdicts.js'), async (original) => {
  const real = await original();
  const unreviewed = ['mesh.primitive_cone_add', 'mesh.primitive_monkey_add', 'wm.obj_export', 'wm.context_toggle'];
  return { ...real, verdictOf: (idname) => (unreviewed.includes(idname) ? undefined : real.verdictOf(idname)) };
});

const used = useServer({ spares: 0, allowOperator: ['mesh.primitive_cone_add', 'wm.obj_export', 'wm.context_toggle'] });
const { op, failOp, names } = driver(() => used.api);

test('an operator without a verdict is refused until --allow-operator names it', async () => {
  expect(await failOp('mesh.primitive_monkey_add')).toMatchObject({
    status: 403,
    rule: 'operator_not_reviewed',
    hint: expect.stringContaining('--allow-operator mesh.primitive_monkey_add'),
  });
  await op('mesh.primitive_cone_add');
  expect(await names()).toContain('Cone');
});

test('the rules on paths and parameters still hold for a named operator', async () => {
  expect((await failOp('wm.obj_export', { filepath: '../out.obj' })).rule).toBe('path_outside_workspace');
  expect((await failOp('wm.context_toggle')).rule).toBe('operator_evaluates_text');
});
