import supertest from 'supertest';
import { describe, expect, test } from 'vitest';
import { refuseHost } from '../../src/policy/network.js';
import { Client, problemOf } from '../support/client.js';
import { useServer } from '../support/server.js';

const used = useServer({ allowHost: ['bim.example'], allowOrigin: ['https://tools.example'] });

describe('who may call', () => {
  test('health needs no key and says nothing more', async () => {
    await supertest(used.api.url).get('/health').expect(200, { status: 'ok' });
  });

  test('every other documented route refuses a missing or a wrong key', async () => {
    const { paths } = (await used.api.http('get', '/openapi.json')).body;
    const guarded = Object.entries(paths).flatMap(([path, methods]) =>
      Object.entries(methods).flatMap(([method, { security }]) =>
        security ? [] : [[method, path.replace(/\{\w+\}/g, 'default')]],
      ),
    );
    expect(guarded.length).toBeGreaterThan(40);
    for (const [method, path] of guarded) {
      const response = await supertest(used.api.url)[method](path);
      expect([problemOf(response).code, response.headers['www-authenticate']], path).toEqual([
        'unauthorized',
        'Bearer',
      ]);
    }
    expect(problemOf(await new Client(used.api.url, 'wrong').http('get', '/sessions')).status).toBe(401);
  });

  test.each([
    ['localhost:1234', 200],
    ['[::1]:8790', 200],
    ['BIM.example', 200],
    ['evil.example', 403],
    ['127.0.0.1.evil.example', 403],
    ['localhost@evil.example', 403],
  ])('the Host %s gives %i', async (host, status) => {
    await used.api.http('get', '/sessions').set('host', host).expect(status);
  });

  test('a server that listens beyond loopback answers to addresses, and still to no unknown name', () => {
    expect(refuseHost('192.0.2.7:8790', { host: '0.0.0.0', allowHost: [] })).toBeUndefined();
    expect(refuseHost('192.0.2.7:8790', { host: '127.0.0.1', allowHost: [] })?.rule).toBe('host');
    expect(refuseHost('evil.example', { host: '0.0.0.0', allowHost: [] })?.rule).toBe('host');
  });

  test('a page may call only from its own origin or a configured one, which gets CORS headers', async () => {
    const from = (origin) => used.api.http('get', '/sessions').set('origin', origin);
    await from(used.api.url).expect(200);
    await from('https://tools.example').expect(200).expect('access-control-allow-origin', 'https://tools.example');
    for (const origin of ['https://evil.example', 'null']) expect(problemOf(await from(origin)).rule).toBe('origin');
    await supertest(used.api.url)
      .options('/tools/ping')
      .set({
        origin: 'https://tools.example',
        'access-control-request-method': 'POST',
        'access-control-request-headers': 'authorization',
      })
      .expect(204)
      .expect('access-control-allow-headers', 'authorization');
  });
});

describe('bodies', () => {
  const post = () => used.api.http('post', '/tools/list_elements');

  test('one may be absent, empty, start with a byte order mark, or be labelled as curl labels it', async () => {
    const { total } = await used.api.call('list_elements');
    for (const request of [
      post(),
      post().type('json').send(''),
      post().type('json').send('\uFEFF{}'),
      post().type('form').send('{"offset":0}'),
    ]) {
      expect((await request.expect(200)).body.total).toBe(total);
    }
  });

  test.each([
    [{ ifc_clas: 'IfcWall' }, /no field "ifc_clas"/, /nearest first, are ifc_class/],
    [{ limit: '5' }, /"limit" must be integer/, /most/],
    [{ limit: null }, /"limit" must be integer, but is null/, /leave it out/],
    [{ limit: 1001 }, /"limit" must be <= 1000/, /most/],
    [{ storey: 2.5 }, /"storey" must be string/, /Name or GlobalId/],
    [{ storey: ' ' }, /must not be blank/, /Name or GlobalId/],
  ])('%j is refused, not bent into shape', async (input, detail, hint) => {
    expect(await used.api.fail('list_elements', input)).toMatchObject({
      code: 'invalid_input',
      detail: expect.stringMatching(detail),
      hint: expect.stringMatching(hint),
    });
  });

  test.each([
    ['{"limit": ', /not JSON/],
    ['[1]', /must be object/],
    [`{"storey":${'['.repeat(100_000)}${']'.repeat(100_000)}}`, /nested more than 32/],
  ])('malformed body %# names its fault', async (body, detail) => {
    expect(problemOf(await post().type('json').send(body)).detail).toMatch(detail);
  });

  test('one past the limit is refused from its declared length', async () => {
    expect(problemOf(await post().type('json').set('content-length', '20000000').send('{}')).code).toBe('too_large');
  });
});

test('an unknown route or tool gets a problem document that carries the request id', async () => {
  const response = await used.api.post('list_element');
  expect(problemOf(response)).toMatchObject({ code: 'not_found', request_id: response.headers['x-request-id'] });
  expect(response.body.hint).toMatch(/are list_elements/);
  expect(problemOf(await used.api.http('get', '/sessions/%zz')).code).toBe('invalid_input');
});
