import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Type } from '@sinclair/typebox';
import { describe, expect, test } from 'vitest';
import { method } from '../../src/blender/method.js';
import { ROOT } from '../../src/store/keys.js';
import { TOOLS } from '../../src/tools/registry.js';
import { Client, problemOf } from '../support/client.js';
import { useServer } from '../support/server.js';

const used = useServer({ allowExec: true });
const CODE = { code: 'result = 1' };
const CUBE = { idname: 'mesh.primitive_cube_add' };
const inData = (name) => readFileSync(join(used.dataDir, name), 'utf8');
const stranger = (options = {}) => used.api.withKey({ owner: undefined, scopes: ['edit'], ...options });

describe('exec', () => {
  test("needs the key's scope and the session's flag", async () => {
    const session = await used.api.session();
    const editor = await session.withKey({ scopes: ['edit', 'admin'] });
    expect(await session.fail('exec_python', CODE)).toMatchObject({ status: 403, rule: 'session_exec' });
    await editor.http('patch', session.path).send({ allow_exec: true }).expect(403);
    await editor.http('post', '/sessions').send({ allow_exec: true }).expect(403);
    await session.http('patch', session.path).send({ allow_exec: true }).expect(200);
    expect((await session.call('exec_python', CODE)).result).toBe(1);
    expect((await editor.fail('exec_python', CODE)).rule).toBe('key_scope');
    expect((await editor.fail('batch', { calls: [{ tool: 'exec_python', input: CODE }] })).rule).toBe('key_scope');
  });

  test('needs a second flag where Blender is not confined', async () => {
    const session = await used.api.session({ allow_exec: true });
    const { settings } = used.server.services;
    try {
      settings.confined = false;
      const { rule, hint } = await session.fail('exec_python', CODE);
      expect([rule, hint]).toEqual(['exec_unconfined', expect.stringContaining('--allow-unconfined-exec')]);
      settings.allowUnconfinedExec = true;
      expect((await session.call('exec_python', CODE)).result).toBe(1);
    } finally {
      Object.assign(settings, { confined: true, allowUnconfinedExec: false });
    }
  });

  describe('on a server without --allow-exec', () => {
    const plain = useServer({ spares: 0 });

    test('is refused by the policy, and by the bridge too', async () => {
      await plain.api.http('patch', plain.api.path).send({ allow_exec: true }).expect(200);
      const { rule, hint } = await plain.api.fail('exec_python', CODE);
      expect([rule, hint]).toEqual(['exec_disabled', expect.stringContaining('--allow-exec')]);
      expect((await plain.api.fail('call_operator', { idname: 'text.run_script' })).rule).toBe('operator_runs_script');

      const session = await plain.server.services.sessions.get(ROOT);
      const params = { ...CODE, kind: 'plain', model_file: null };
      const request = { operation: 'run_code', params, may_exec: true, runs_code: true };
      const asked = session.query({}, (view) => view.askScene(method('edit_scene', Type.Unknown()), request));
      await expect(asked).rejects.toMatchObject({ code: 'refused' });
    });
  });
});

describe('keys', () => {
  test('are made, listed and revoked at once, and stored only as hashes', async () => {
    const { body: made } = await used.api
      .http('post', '/keys')
      .send({ name: 'agent', scopes: ['read'] })
      .expect(201);
    const { key, ...listed } = made;
    expect(listed).toMatchObject({ calls_per_minute: 6000, max_sessions: 500 });
    expect((await used.api.http('get', '/keys')).body.keys).toContainEqual(listed);
    expect(inData('keys.json')).toContain(made.id);
    expect(inData('keys.json')).not.toContain(key);
    const agent = new Client(used.api.url, key);
    await agent.http('get', '/sessions').expect(200);
    await used.api.http('delete', `/keys/${made.id}`).expect(204);
    await agent.http('get', '/sessions').expect(401);
    await used.api.http('delete', `/keys/${made.id}`).expect(404);
  });

  test('only admin manages keys, and it gives nothing else', async () => {
    const worker = await used.api.withKey({ scopes: ['read', 'edit', 'exec'] });
    await worker.http('get', '/keys').expect(403);
    await worker
      .http('post', '/keys')
      .send({ name: 'more', scopes: ['admin'] })
      .expect(403);
    const admin = await used.api.withKey({ scopes: ['admin'] });
    await admin.http('get', '/keys').expect(200);
    expect((await admin.fail('list_elements')).rule).toBe('key_scope');
  });

  test("one owner's sessions, files, jobs and cached models do not exist for another", async () => {
    const session = await used.api.session({}, used.sample);
    const { body: job } = await session.post('list_revisions', { wait: 0 }).expect(202);
    const other = await stranger();
    expect((await other.http('get', '/sessions')).body.sessions).toEqual([]);
    const file = `${session.path}/files/sample.ifc`;
    for (const path of [session.path, `${session.path}/files`, `${session.path}/events`, file, job.url]) {
      await other.http('get', path).expect(404);
    }
    for (const path of [session.path, file, job.url]) await other.http('delete', path).expect(404);
    await other.http('put', file).send('x').expect(404);
    expect((await other.fail('list_elements', { session_id: session.id })).code).toBe('session_not_found');
    expect(await other.fileNames()).toEqual([]);

    const cached = () => readdirSync(join(used.dataDir, 'model-cache')).length;
    const before = cached();
    await other.session({}, used.sample);
    await expect.poll(cached, { timeout: 30_000 }).toBe(before + 1);

    const watcher = await session.withKey({ scopes: ['read'] });
    await watcher.http('get', job.url).expect(200);
    expect(await watcher.download('sample.ifc')).toEqual(used.sample.bytes);
  });

  test('have limits on calls and on sessions', async () => {
    const hasty = await stranger({ calls_per_minute: 2 });
    for (let calls = 0; calls < 2; calls++) await hasty.http('get', '/sessions').expect(200);
    const limited = await hasty.http('get', '/sessions');
    expect([problemOf(limited).code, Number(limited.headers['retry-after']) > 0]).toEqual(['rate_limited', true]);

    const small = await stranger({ max_sessions: 1 });
    const only = await small.session();
    expect(problemOf(await small.http('post', '/sessions')).rule).toBe('session_limit');
    expect((await small.fail('list_revisions')).rule).toBe('session_limit');
    await small.http('delete', only.path).expect(204);
    await small.session();
  });
});

test.each(['session', 'key'])('a read-only %s can change nothing', async (kind) => {
  const session = await used.api.session({ read_only: kind === 'session', allow_exec: true }, used.sample);
  const reader = kind === 'key' ? await session.withKey({ scopes: ['read'] }) : session;
  const rule = kind === 'key' ? 'key_scope' : 'read_only_session';
  const everything = async () => {
    const { state: _state, pid: _pid, ...facts } = await session.info();
    const files = (await session.http('get', `${session.path}/files`)).body;
    return [facts, files, await session.call('list_revisions'), await session.call('scene_graph', { limit: 1000 })];
  };
  const before = await everything();
  for (const { name, effect, example } of TOOLS.values()) {
    if (effect === 'query') await reader.call(name, example);
    else expect((await reader.fail(name, example)).rule, name).toBe(rule);
  }
  const attempts = [
    () => reader.upload('new.txt', 'x'),
    () => reader.upload('sample.ifc', 'x'),
    () => reader.http('delete', `${session.path}/files/sample.ifc`),
    () => reader.http('patch', session.path).send({ allow_exec: false }),
    ...(kind === 'key' ? [() => reader.http('delete', session.path), () => reader.http('post', '/sessions')] : []),
  ];
  for (const attempt of attempts) expect(problemOf(await attempt()).rule).toBe(rule);
  expect(await everything()).toEqual(before);
});

test('the audit log has each edit and refusal, and no query, input or key', async () => {
  const session = await used.api.session();
  const agent = await session.withKey({ name: 'audited', scopes: ['edit'] });
  await agent.call('call_operator', CUBE);
  await agent.call('scene_graph');
  await agent.fail('call_operator', { idname: 'text.run_script' });
  await agent.fail('call_operator', { ...CUBE, params: { size: 'a-private-value' } });
  await agent.upload('a.txt', 'x');
  await agent.http('get', '/keys');
  const log = inData('audit.log');
  const lines = log
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  expect(lines.filter(({ key }) => key === 'audited')).toMatchObject([
    { owner: 'root', session: session.id, tool: 'call_operator', verdict: 'allowed', revision: 1 },
    { session: session.id, tool: 'call_operator', verdict: 'refused', rule: 'operator_runs_script' },
    { verdict: 'failed', code: 'invalid_input' },
    { session: session.id, tool: 'PUT /sessions/:id/files/*', verdict: 'allowed' },
    { session: null, tool: 'GET /keys', verdict: 'refused', rule: 'key_scope' },
  ]);
  for (const secret of ['a-private-value', agent.key]) expect(log).not.toContain(secret);
});

test('a foreign Host or Origin is refused, with or without a key', async () => {
  for (const path of ['/health', '/sessions']) {
    expect(problemOf(await used.api.http('get', path).set('host', 'other.test')).rule).toBe('host');
    expect(problemOf(await used.api.http('get', path).set('origin', 'https://other.test')).rule).toBe('origin');
    await used.api.http('get', path).set('origin', used.api.url).expect(200);
  }
});
