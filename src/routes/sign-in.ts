import { hash, randomBytes } from 'node:crypto';
import { Type } from '@sinclair/typebox';
import { oncePer } from '../memo.js';
import { type Caller, SCOPES } from '../policy/access.js';
import { Problem } from '../problem.js';
import { Choice } from '../schema.js';
import type { Services } from '../services.js';
import { ROOT } from '../store/keys.js';
import { Strict } from '../tools/tool.js';
import type { App } from './app.js';
import { auditRoute } from './guards.js';
import { described, responses } from './openapi.js';

/** A link that nobody followed stays in a log, where it must soon be worthless. */
export const SIGN_IN_MINUTES = 60;
export const MOST_BROWSER_KEYS = 10;

const BROWSER: Caller = { ...ROOT, name: 'browser sign-in', scopes: ['read', 'edit'] };

/** When each unused token expires, by its hash. */
const tokensOf = oncePer((_: Services) => new Map<string, number>());

/** The token is in the fragment, which a browser sends to no server and no proxy. */
export function signInLink(services: Services, url: string): string {
  const token = randomBytes(24).toString('base64url');
  tokensOf(services).set(hash('sha256', token), Date.now() + SIGN_IN_MINUTES * 60_000);
  return `${url}/#token=${token}`;
}

/** Needs no key. */
export function signInRoute(app: App, services: Services): void {
  const { keys } = services;
  const schema = {
    tags: ['Service'],
    operationId: 'sign_in',
    summary: 'Exchange the token of the link printed at start for a key',
    description: `A token works once, within ${SIGN_IN_MINUTES} minutes. The key reads and edits the sessions of the server's own key. Only the newest ${MOST_BROWSER_KEYS} such keys are kept.`,
    security: [],
    body: Strict({ token: Type.String({ maxLength: 200, description: 'What follows `#token=` in the link.' }) }),
    response: responses({ 201: described('The key.', Type.Object({ key: Type.String() })) }),
  };
  app.post('/sign-in', { schema, bodyLimit: 1024 }, async (request, reply) => {
    spend(tokensOf(services), request.body.token);
    const { key } = await keys.make(BROWSER);
    const made = keys.list().filter(({ name, owner }) => name === BROWSER.name && owner === BROWSER.owner);
    for (const { id } of made.slice(0, -MOST_BROWSER_KEYS)) await keys.revoke(id);
    request.caller = BROWSER;
    auditRoute(services, request);
    return reply.code(201).header('cache-control', 'no-store').send({ key });
  });
}

function spend(tokens: Map<string, number>, token: string): void {
  const digest = hash('sha256', token);
  const expiry = tokens.get(digest) ?? 0;
  tokens.delete(digest);
  if (Date.now() < expiry) return;
  throw new Problem(
    'link_expired',
    'This sign-in link has been used, or has expired.',
    'Give a key instead, or start the server again for a new link.',
  );
}

/** Lets a client offer only what its key may do, without trying an edit to find out. */
export function whoAmIRoute(app: App): void {
  const Identity = Type.Object({ name: Type.String(), owner: Type.String(), scopes: Type.Array(Choice(SCOPES)) });
  const schema = {
    tags: ['Service'],
    operationId: 'who_am_i',
    summary: 'Describe the key that you present',
    response: responses({ 200: described('Its name, owner and scopes.', Identity) }),
  };
  app.get('/whoami', { schema }, ({ caller: { name, owner, scopes } }) => ({ name, owner, scopes: [...scopes] }));
}
