import { expect, test } from 'vitest';
import { cataloguedOperators, verdictOf } from '../../src/policy/operators/verdicts.js';
import { useServer } from '../support/server.js';
import { driver } from './driver.js';

const used = useServer({ spares: 0 });
const { call, op, graph, info } = driver(() => used.api);

test('every operator that is journalled as a call gives the same scene when it is replayed', async () => {
  await call('reset_scene');
  await op('mesh.primitive_cone_add', { location: [1, 2, 3], rotation: [0.1, 0.2, 0.3] });
  await op('object.modifier_add', { type: 'BEVEL' });
  // Not replayable, so what follows starts from a snapshot.
  const { revision: start } = await op('object.select_random', { ratio: 1 });
  const look = async () => {
    const scene = await graph();
    return [scene, scene.active_object && (await info(scene.active_object))];
  };
  let ran = 0;
  for (const idname of cataloguedOperators().filter((name) => verdictOf(name)?.kind === 'replayable')) {
    await call('restore', { revision: start });
    const { status, body } = await used.api.post('call_operator', { idname });
    // Some need parameters or another mode.
    expect([200, 422], idname).toContain(status);
    if (status !== 200) continue;
    const first = await look();
    await call('restore', { revision: start });
    await graph();
    await call('restore', { revision: body.revision });
    expect(await look(), idname).toEqual(first);
    ran += 1;
  }
  expect(ran).toBeGreaterThan(60);
}, 180_000);
