import { expect, test, vi } from 'vitest';
import { problemOf } from '../support/client.js';
import { startTestServer, useFolder, useServer } from '../support/server.js';

const used = useServer({ maxBlenders: 1, maxQueue: 1, callTimeout: 4, allowExec: true });
const otherFolder = useFolder();

test('with one Blender, sessions take turns, each in a process of its own', async () => {
  const [a, b] = [await used.api.session(), await used.api.session()];
  await a.call('ping');
  const { pid } = await a.info();
  await b.call('ping');
  expect(await a.info()).toMatchObject({ state: 'hibernated', pid: null });
  expect((await b.info()).pid).not.toBe(pid);
  expect(() => process.kill(pid, 0)).toThrow(/ESRCH/);
});

test('a hung Blender holds up no query, overflows into 429, and is ended at the time limit', async () => {
  const session = await used.api.session({ allow_exec: true }, used.sample);
  await session.call('exec_python', { code: 'pass' });
  const hung = session.fail('exec_python', { code: 'while True: pass' });
  await vi.waitFor(async () => expect((await session.info()).state).toBe('busy'));
  const { pid } = await session.info();

  const pings = [session.post('ping'), session.post('ping')].map((request) => request.then((response) => response));
  const refused = await Promise.race(pings);
  expect([problemOf(refused).code, refused.headers['retry-after']]).toEqual(['busy', '2']);
  expect((await session.call('list_elements', { ifc_class: 'IfcWall' })).total).toBe(14);
  expect((await session.info()).pid).toBe(pid);

  expect(await hung).toMatchObject({ code: 'timeout', detail: expect.stringContaining('not applied') });
  expect((await Promise.all(pings)).map(({ status }) => status).sort()).toEqual([200, 429]);
  expect(() => process.kill(pid, 0)).toThrow(/ESRCH/);
});

test('a Blender that does not start in time stops the start, with the setting to raise', async () => {
  await expect(startTestServer({ dataDir: otherFolder, launchTimeout: 0.02 })).rejects.toThrow(/--launch-timeout/);
});
