import supertest from 'supertest';
import { expect, onTestFinished, test, vi } from 'vitest';
import { MOST_BROWSER_KEYS, SIGN_IN_MINUTES, signInLink } from '../../src/routes/sign-in.js';
import { Client, problemOf } from '../support/client.js';
import { useServer } from '../support/server.js';

const used = useServer();
const newToken = () => signInLink(used.server.services, used.api.url).split('#token=')[1];
const exchange = (token) => supertest(used.api.url).post('/sign-in').send({ token });
const clientFor = async (token) => new Client(used.api.url, (await exchange(token).expect(201)).body.key);

test("a token gives a key that reads and edits the root's sessions, and no more", async () => {
  const browser = await clientFor(newToken());
  const { body } = await browser.http('get', '/whoami').expect(200);
  expect(body).toEqual({ name: 'browser sign-in', owner: 'root', scopes: ['read', 'edit'] });
  expect((await browser.info()).file).toBe('sample.ifc');
  await browser.http('get', '/keys').expect(403);
  await supertest(used.api.url).get('/whoami').expect(401);
});

test('a token works once, even if it is sent twice at the same moment', async () => {
  const token = newToken();
  const replies = await Promise.all([exchange(token), exchange(token)]);
  expect(replies.map(({ status }) => status).sort()).toEqual([201, 401]);
  expect(problemOf(await exchange('made up')).code).toBe('link_expired');
});

test('a token that nobody used expires', async () => {
  const token = newToken();
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + SIGN_IN_MINUTES * 60_000 });
  onTestFinished(() => void vi.useRealTimers());
  expect(problemOf(await exchange(token)).code).toBe('link_expired');
});

test('another origin or host is refused, and does not use the token up', async () => {
  const token = newToken();
  expect(problemOf(await exchange(token).set('origin', 'https://elsewhere.example')).rule).toBe('origin');
  expect(problemOf(await exchange(token).set('host', 'elsewhere.example')).rule).toBe('host');
  await exchange(token).expect(201);
});

test('signing in again and again revokes the oldest of these keys, and no other', async () => {
  const agent = await used.api.withKey({ scopes: ['read'] });
  const browsers = [];
  for (let count = 0; count <= MOST_BROWSER_KEYS; count++) browsers.push(await clientFor(newToken()));
  await browsers[0].http('get', '/whoami').expect(401);
  for (const client of [browsers[1], agent]) await client.http('get', '/whoami').expect(200);
  expect((await used.api.http('get', '/keys')).body.total).toBe(MOST_BROWSER_KEYS + 1);
});

test('the page and its assets need no key, and may load nothing from elsewhere', async () => {
  const { text, headers } = await supertest(used.api.url).get('/').expect(200).expect('content-type', /html/);
  expect(headers['content-security-policy']).toContain("default-src 'none'");
  expect(headers['content-security-policy']).not.toMatch(/unsafe|http|\*/);
  const assets = [...text.matchAll(/"(page\/[^"]+)"/g)].map(([, path]) => `/${path}`);
  expect(assets).toHaveLength(3);
  for (const path of assets) await supertest(used.api.url).get(path).expect(200);
  expect(problemOf(await supertest(used.api.url).get('/page/missing.js')).code).toBe('not_found');
});
