import { expect, it } from 'vitest';
import { startServer } from '../../checks/server.js';
import { ADD_CUBE, column, namesOf, note, noteOf, ownObjects, savedEntities } from '../editing/looking.js';
import { useChildServer } from './child-server.js';

const used = useChildServer(['--call-timeout', '6']);
const everything = async () => ({
  history: await used.api.call('list_revisions'),
  entities: await savedEntities(used.api),
  objects: await ownObjects(used.api),
  file: String(await used.api.download('notes.txt')),
});
const retried = () => used.api.post('create_elements', column('Once')).set('idempotency-key', 'once').expect(200);
let before: Awaited<ReturnType<typeof everything>>;
let firstReply: object;

it('comes back whole after kill -9 of Blender', async () => {
  await used.api.upload('notes.txt', 'mine');
  await used.api.call('edit_elements', note('marked'));
  await used.api.call('checkpoint');
  firstReply = (await retried()).body;
  await used.api.call('exec_python', {
    code: 'import random\nbpy.ops.object.empty_add(location=(random.random(), 0, 0))',
  });
  await used.api.call('edit_elements', note('latest'));
  await used.api.call('call_operator', ADD_CUBE);
  before = await everything();
  expect(before.objects).toHaveLength(2);
  await used.killBlender();
  expect(await everything()).toEqual(before);
});

it.each([
  ['a segfault', 'import ctypes; ctypes.string_at(0)', 'blender_crashed'],
  ['a hang', 'import time; time.sleep(600)', 'timeout'],
])('says that code with %s was not applied, and it was not', async (_, ending, code) => {
  const problem = await used.api.fail('execute_ifc_code', { code: `ifc.remove(ifc.by_type('IfcDoor')[0])\n${ending}` });
  expect(problem).toMatchObject({ code, detail: expect.stringContaining('not applied') });
  expect(await everything()).toEqual(before);
});

it('refuses a second server even while the first is suspended, and the first goes on', async () => {
  process.kill(used.server.pid, 'SIGSTOP');
  try {
    await expect(startServer(used.dataDir)).rejects.toThrow(/in use by another Bimyard server/);
  } finally {
    process.kill(used.server.pid, 'SIGCONT');
  }
  expect(await noteOf(used.api)).toBe('latest');
});

it('comes back whole after kill -9 of the server, with its checkpoints and retry keys', async () => {
  await used.killAndRestart();
  expect(await everything()).toEqual(before);
  expect((await retried()).body).toEqual(firstReply);
  expect(await namesOf(used.api, { name_contains: 'Once' })).toHaveLength(1);
  await used.api.call('restore', { checkpoint_id: 'ckpt1' });
  expect([await noteOf(used.api), await ownObjects(used.api)]).toEqual(['marked', []]);
});
