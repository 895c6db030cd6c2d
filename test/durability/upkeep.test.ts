import fs, { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, expect, it, vi } from 'vitest';
import { Draft } from '../../src/sessions/draft.js';
import { ROOT } from '../../src/store/keys.js';
import { ADD_CUBE, column, elementsOf, note, noteOf, ownObjects, savedEntities } from '../editing/looking.js';
import { problemOf } from '../support/client.js';
import { sampleFile } from '../support/models.js';
import { startTestServer, useFolder } from '../support/server.js';

const dataDir = useFolder();
let [server, api] = [];
const until = (check) => vi.waitFor(check, { timeout: 30_000 });
const sessionOf = (client) => server.services.sessions.get(ROOT, client.id);
const folderOf = (client) => join(server.services.data.sessionsOf(ROOT.owner), client.id ?? 'default');
const bytesIn = (folder) =>
  readdirSync(folder, { recursive: true }).reduce(
    (sum, name) => sum + (statSync(join(folder, name), { throwIfNoEntry: false })?.size ?? 0),
    0,
  );

async function restart(settings = {}) {
  await server?.close();
  ({ server, api } = await startTestServer({ dataDir, ...settings }));
}

beforeAll(() => restart());
afterAll(() => server.close());
afterEach(unmock);

function unmock() {
  vi.restoreAllMocks();
  syncBuiltinESMExports();
}

it('applies nothing while the disk is full, and goes on when there is room', async () => {
  const { revision } = await api.call('edit_elements', note('kept'));
  const append = fs.appendFileSync;
  vi.spyOn(fs, 'appendFileSync').mockImplementation((file, bytes) => {
    append(file, bytes.slice(0, 50));
    throw Object.assign(new Error('No space left on device'), { code: 'ENOSPC' });
  });
  syncBuiltinESMExports();
  for (const [tool, input] of [
    ['edit_elements', note('lost')],
    ['call_operator', ADD_CUBE],
    ['save_ifc_file', { output_path: 'lost.ifc' }],
  ])
    expect(await api.fail(tool, input)).toMatchObject({ status: 507, detail: expect.stringContaining('not applied') });
  expect([await noteOf(api), await ownObjects(api), await api.fileNames()]).toEqual(['kept', [], ['sample.ifc']]);

  unmock();
  expect(await api.call('edit_elements', note('next'))).toMatchObject({
    revision: revision + 1,
    changes: [{ old: 'kept' }],
  });
});

it('hibernates with a snapshot, and wakes to the same model, scene and history', async () => {
  const far = await sampleFile(api, { origin: [400_000, 5_000_000, 0] });
  await api.upload(far.name, far.bytes);
  await api.call('open_file', { filepath: far.name });
  await api.call('call_operator', ADD_CUBE);
  const early = await api.call('edit_elements', note('early'));
  // This moves the middle of the model, from which a fresh open would take the scene's origin.
  await api.call('transform_elements', { ifc_class: 'IfcWall', translate: [40, 0, 0] });
  await api.call('create_elements', column('Post', [400_000, 5_000_000]));
  await api.call('set_property', { collection: 'objects', name: 'IfcColumn/Post', path: 'scale', value: [1, 1, 2] });
  const everything = async () => ({
    entities: await savedEntities(api),
    scene: (await api.call('scene_graph', { limit: 1000 })).objects
      .map(({ name, location, scale }) =>
        [name, ...location.map((each) => Math.round(each * 100) + 0), ...scale].join(),
      )
      .sort(),
    origin: (await api.call('get_scene_info')).scene_origin,
    history: await api.call('list_revisions'),
    unsaved: (await api.info()).unsaved_edits,
  });
  const before = await everything();
  expect(before.origin[0]).toBeGreaterThan(399_000);

  await restart({ idleTimeout: 0.3, snapshotAfter: 2 });
  await api.call('ping');
  const { ledger } = await sessionOf(api);
  await until(() => expect(ledger.head.state.model.edit.depth).toBe(1));
  await until(async () =>
    expect(await api.info()).toMatchObject({ state: 'hibernated', pid: null, unsaved_edits: false }),
  );
  expect([await noteOf(api), (await api.info()).pid]).toEqual(['early', null]);

  await restart();
  expect(await everything()).toEqual(before);
  await api.call('restore', { revision: early.revision });
  expect(await elementsOf(api, { selector: 'IfcColumn, Name=Post' })).toEqual([]);
  await api.call('undo');
  expect((await everything()).scene).toEqual(before.scene);
});

it('gives up a snapshot for a call that arrives during it', async () => {
  await restart({ idleTimeout: 0.3, snapshotAfter: 1 });
  const started = new Promise((resolve) => {
    // This one would never finish by itself.
    vi.spyOn(Draft.prototype, 'writeModel').mockImplementationOnce(async function () {
      const { blender } = await this.withModel();
      resolve(blender.pid);
      await blender.exited;
      throw this.call.signal.reason;
    });
  });
  await api.call('edit_elements', note('before'));
  await started;
  expect((await api.call('edit_elements', note('during'))).changes).toMatchObject([{ old: 'before' }]);
});

it('drops old revisions to stay within the budget, but no checkpoint, retry key or upload', async () => {
  await restart({ historyBudgetMb: 0.25 });
  const original = await api.download('house.ifc');
  await api.call('edit_elements', note('marked'));
  const marked = await api.call('checkpoint');
  const entities = await savedEntities(api);
  const retried = async () =>
    (await api.post('edit_elements', note('retried')).set('idempotency-key', 'old').expect(200)).body;
  const reply = await retried();
  await api.call('save_ifc_file');
  const pinned = bytesIn(folderOf(api));
  // Each of these holds about 20 kB, and none leads to the next.
  for (let n = 0; n < 50; n++) {
    await api.call('edit_elements', note(`${n}`.padEnd(9000, '.')));
    await api.call('restore', { revision: marked.revision });
  }
  await api.call('edit_elements', note('latest'));
  await until(() => expect(bytesIn(folderOf(api)) - pinned).toBeLessThan(2 ** 18));
  await restart();

  expect(await noteOf(api)).toBe('latest');
  expect(await retried()).toEqual(reply);
  expect((await api.fail('restore', { revision: reply.revision })).detail).toMatch(
    /dropped to stay within the disk budget/,
  );
  expect((await api.fail('undo', { steps: 200 })).detail).toMatch(/Only \d+ edits can be undone.*dropped/);
  await api.call('undo', { steps: 2 });
  expect(await noteOf(api)).toMatch(/^49\./);
  await api.call('restore', { checkpoint_id: marked.checkpoint });
  expect(await savedEntities(api)).toEqual(entities);
  expect(await ownObjects(api)).toHaveLength(1);
  expect(await api.download('house.ifc', { original: true })).toEqual(original);
});

it('frees all of a deleted session, and can delete one whose journal is damaged', async () => {
  const sessions = server.services.data.sessionsOf(ROOT.owner);
  const own = await api.session({}, { name: 'own.ifc', bytes: await api.download('sample.ifc') });
  await own.call('edit_elements', note('gone'));
  await own.http('delete', own.path).expect(204);
  expect(readdirSync(sessions)).toEqual(['default']);
  expect(readdirSync(server.services.data.scratch).filter((name) => name.startsWith('deleted'))).toEqual([]);

  mkdirSync(join(sessions, 'damaged'));
  writeFileSync(
    join(sessions, 'damaged', 'journal'),
    readFileSync(join(sessions, 'default', 'journal')).fill(0, 20, 30),
  );
  await restart();
  expect(problemOf(await api.http('get', '/sessions/damaged')).detail).toMatch(/journal is damaged at byte 0/);
  await api.http('delete', '/sessions/damaged').expect(204);
  expect(await elementsOf(api, { ifc_class: 'IfcDoor' })).not.toEqual([]);
});
