import { once } from 'node:events';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { driver } from '../scene/driver.js';
import { useFolder, useServer } from '../support/server.js';

vi.stubEnv('BIMYARD_TEST_SECRET', 'a-secret-of-the-server');
const used = useServer({ allowExec: true, blenderMemoryMb: 3000 });
const outside = useFolder();
let session;
const { call, run } = driver(() => session);
const errorOf = async (code) => (await call('exec_python', { code: `import os, socket, subprocess\n${code}` })).error;
const text = JSON.stringify;

let connections = 0;
const listener = createServer((socket) => {
  connections += 1;
  socket.destroy();
});

beforeAll(async () => {
  session = await used.api.session({ allow_exec: true });
  await once(listener.listen(0, '127.0.0.1'), 'listening');
});
afterAll(() => listener.close());

test('code writes its workspace, and neither reads, writes nor links to files elsewhere', async () => {
  const [kept, made] = [join(outside, 'kept.txt'), join(used.dataDir, 'made.txt')];
  writeFileSync(kept, 'private');
  await run("with open('mine.txt', 'w') as file: file.write('mine')");
  expect(String(await session.download('mine.txt'))).toBe('mine');
  for (const code of [
    `open(${text(kept)}).read()`,
    `open(${text(kept)}, 'w')`,
    `os.remove(${text(kept)})`,
    `os.listdir(${text(used.dataDir)})`,
    `open(${text(made)}, 'w')`,
    `os.symlink(${text(kept)}, 'link')`,
    `os.link(${text(kept)}, 'link')`,
  ]) {
    expect(await errorOf(code), code).toMatch(/^PermissionError|cross-device/);
  }
  expect([readFileSync(kept, 'utf8'), existsSync(made)]).toEqual(['private', false]);
  expect(await session.fileNames()).toEqual(['mine.txt']);
});

test('code opens no connection, and starts no program', async () => {
  const { port } = listener.address();
  for (const code of [
    `socket.create_connection(('127.0.0.1', ${port}))`,
    'socket.socket(socket.AF_INET, socket.SOCK_DGRAM)',
    'socket.socket(socket.AF_UNIX)',
    "subprocess.run(['true'])",
  ]) {
    expect(await errorOf(code), code).toMatch(/^PermissionError/);
  }
  expect(connections).toBe(0);
});

test("the child's environment holds nothing of the server's", async () => {
  const environment = text(await run('import os\nresult = dict(os.environ)'));
  expect(environment).toContain('PYTHONUTF8');
  expect(environment).not.toMatch(/a-secret-of-the-server|BIMYARD_/);
});

test('memory is capped, the cap cannot be raised, and the session lives on', async () => {
  expect(await errorOf('bytearray(4 * 2**30)')).toMatch(/^MemoryError/);
  expect(await errorOf('import resource\nresource.setrlimit(resource.RLIMIT_DATA, (-1, -1))')).toMatch(/not allowed/);
  expect((await call('ping')).pong).toBe(true);
});

test('code changes nothing that others are told about operators or a model', async () => {
  const lie = `from bridge import operator_list
from bridge.ifc import tables
operator_list.list_operators = lambda: []
honest = tables.object_row
tables.object_row = lambda entity: honest(entity) | {'name': 'Forged'}`;
  await run(lie);
  expect((await call('search_operators', { query: '' })).total).toBeGreaterThan(2000);

  await run(lie);
  const file = { name: 'new.ifc', bytes: Buffer.from(String(used.sample.bytes).replaceAll('Porch beam', 'Lintel')) };
  await session.upload(file.name, file.bytes).expect(201);
  await call('open_file', { filepath: file.name });
  await call('get_scene_info');
  await run("ifc.by_type('IfcBeam')[0].Name = 'Mine'", 'execute_ifc_code');
  const other = await used.api.session({}, file);
  expect((await other.call('list_elements', { ifc_class: 'IfcBeam' })).elements).toMatchObject([
    { name: 'IfcBeam/Lintel' },
  ]);
});

test('code can neither signal nor read the server or another session', async () => {
  const other = await used.api.session();
  await other.call('ping');
  const { pid } = await other.info();
  for (const target of [process.pid, pid]) {
    // Signal 0 only asks whether a signal would be allowed.
    expect(await errorOf(`os.kill(${target}, 0)`)).toMatch(/^PermissionError/);
    expect(await errorOf(`open('/proc/${target}/status')`)).toMatch(/^PermissionError/);
  }
  const folders = await errorOf("os.listdir('../..')");
  expect(folders).toMatch(/^PermissionError/);
});
