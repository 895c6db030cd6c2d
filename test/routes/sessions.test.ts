import { request } from 'node:http';
import { describe, expect, test } from 'vitest';
import { Client, problemOf } from '../support/client.js';
import { useServer } from '../support/server.js';

const used = useServer({ maxUploadMb: 1 });
const sessionIds = async () => (await used.api.http('get', '/sessions').expect(200)).body.sessions.map(({ id }) => id);

describe('sessions', () => {
  test('one is made, listed, and deleted with its Blender', async () => {
    const session = await used.api.session();
    await session.call('ping');
    const { pid, ...info } = await session.info();
    expect(info).toMatchObject({
      id: session.id,
      revision: 0,
      state: 'ready',
      read_only: false,
      allow_exec: false,
      file: null,
    });
    expect(await sessionIds()).toContain(session.id);

    await session.http('delete', session.path).expect(204);
    expect(() => process.kill(pid, 0)).toThrow(/ESRCH/);
    expect(await sessionIds()).not.toContain(session.id);
    expect((await session.fail('ping')).code).toBe('session_not_found');
  });

  test('a call without a session goes to the default one, never to the latest', async () => {
    const latest = await used.api.session();
    expect((await latest.fail('get_ifc_project_info')).code).toBe('no_model');
    expect((await used.api.call('get_ifc_project_info')).file).toBe('sample.ifc');
  });

  test('a form makes, uploads and opens in one call, with its fields before or after the file', async () => {
    const { body } = await used.api
      .http('post', '/sessions')
      .attach('file', used.sample.bytes, '住宅 Ä.IFC')
      .field('read_only', 'true')
      .expect(201);
    expect(body).toMatchObject({ revision: 1, read_only: true, file: '住宅 Ä.IFC', unsaved_edits: false });
    const session = new Client(used.api.url, used.api.key, body.id);
    expect((await session.call('list_elements', { ifc_class: 'IfcWall' })).total).toBe(14);
    expect((await session.fail('select_objects')).rule).toBe('read_only_session');
    expect(problemOf(await session.upload('a.txt', 'a')).rule).toBe('read_only_session');
  });

  test('a form that is refused leaves no session behind', async () => {
    const before = await sessionIds();
    const form = () => used.api.http('post', '/sessions');
    const refusals = [
      [form().attach('file', Buffer.from('hello'), 'a.ifc'), 'invalid_ifc'],
      [form().attach('model', used.sample.bytes, 'a.ifc'), 'invalid_input'],
      [form().field('file', 'a.ifc'), 'invalid_input'],
      [form().field('readonly', 'true').attach('file', used.sample.bytes, 'a.ifc'), 'invalid_input'],
      [
        form()
          .set('content-type', 'multipart/form-data; boundary=x')
          .send('--x\r\nContent-Disposition: form-data; name="file"; filename="a.ifc"\r\n\r\nISO'),
        'invalid_input',
      ],
    ];
    for (const [sent, code] of refusals) expect(problemOf(await sent).code).toBe(code);
    expect(await sessionIds()).toEqual(before);
  });
});

describe('files', () => {
  test('they go up and come down as they are, whatever their name or label', async () => {
    const session = await used.api.session();
    const bytes = Buffer.from([0, 255, 13, 10, 123]);
    await session
      .http('put', `${session.path}/files/plans/${encodeURIComponent('Étage "1".json'.normalize('NFD'))}`)
      .type('json')
      .serialize((body) => body)
      .send(bytes)
      .expect(201);
    expect(await session.fileNames()).toEqual(['plans/Étage "1".json']);
    expect(await session.download('plans\\Étage "1".json')).toEqual(bytes);

    await session.upload('plans/Étage "1".json', '').expect(200);
    expect(await session.download('plans/Étage "1".json')).toHaveLength(0);
    await session.http('delete', `${session.path}/files/plans%2F${encodeURIComponent('Étage "1".json')}`).expect(204);
    expect(await session.fileNames()).toEqual([]);
  });

  test.each(['../x.ifc', 'a/../../x.ifc', '/etc/passwd', '..\\x.ifc', 'C:\\x.ifc'])(
    '%s is outside the workspace',
    async (path) => {
      expect(problemOf(await used.api.upload(path, 'x')).rule).toBe('path_outside_workspace');
      expect((await used.api.fail('open_file', { filepath: path })).rule).toBe('path_outside_workspace');
      expect((await used.api.fail('save_ifc_file', { output_path: path })).rule).toBe('path_outside_workspace');
    },
  );

  test('a name that no file can have is refused, and a missing file gets the nearest names', async () => {
    expect(problemOf(await used.api.upload('a\0b', 'x')).code).toBe('invalid_path');
    expect(problemOf(await used.api.upload('sample.ifc/inner', 'x')).code).toBe('file_exists');
    expect((await used.api.fail('open_file', { filepath: 'Sample.ifc' })).hint).toContain('sample.ifc');
  });

  test.each([
    ['declares its size', { 'content-length': '5000000' }, 10],
    ['does not', {}, 1_100_000],
  ])('an upload past the limit that %s is refused before its end', async (_how, headers, sent) => {
    const upload = request(`${used.api.url}/sessions/default/files/big.ifc`, {
      method: 'PUT',
      headers: { authorization: `Bearer ${used.api.key}`, ...headers },
    });
    upload.write(Buffer.alloc(sent));
    const { statusCode } = await new Promise((resolve, reject) => upload.on('response', resolve).on('error', reject));
    upload.destroy();
    expect(statusCode).toBe(413);
    expect(await used.api.fileNames()).toEqual(['sample.ifc']);
  });
});
