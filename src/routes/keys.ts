import { type Static, Type } from '@sinclair/typebox';
import { refuseWithoutScope, SCOPES } from '../policy/access.js';
import { enforce } from '../policy/verdict.js';
import { Choice, Defaulted, Nullable } from '../schema.js';
import type { Services } from '../services.js';
import type { StoredKey } from '../store/keys.js';
import { OptionalText, Text } from '../tools/fields.js';
import { PageFacts, Paging, pageOf } from '../tools/paging.js';
import { Strict } from '../tools/tool.js';
import type { App } from './app.js';
import { auditRoute } from './guards.js';
import { described, responses } from './openapi.js';

const Limit = Nullable(Type.Integer({ minimum: 1 }), { description: 'Null for no limit.' });
const Scopes = Type.Array(Choice(SCOPES), {
  minItems: 1,
  uniqueItems: true,
  description: 'edit includes read, and exec includes both. admin manages keys.',
});

const NewKey = Strict({
  name: Text('What the audit log calls it.', 100),
  scopes: Scopes,
  owner: OptionalText(
    'Keys of one owner share sessions. Default: an owner of its own. The server\'s own key has the owner "root".',
    100,
  ),
  calls_per_minute: Defaulted(Limit, 6000),
  max_sessions: Defaulted(Limit, 500),
});

const KeyDocument = Type.Object({
  id: Type.String(),
  name: Type.String(),
  owner: Type.String(),
  scopes: Scopes,
  calls_per_minute: Limit,
  max_sessions: Limit,
  created_at: Type.String(),
});

function describe({
  id,
  name,
  owner,
  scopes,
  callsPerMinute,
  maxSessions,
  createdAt,
}: StoredKey): Static<typeof KeyDocument> {
  return {
    id,
    name,
    owner,
    scopes: [...scopes],
    calls_per_minute: callsPerMinute,
    max_sessions: maxSessions,
    created_at: createdAt,
  };
}

export function keyRoutes(app: App, services: Services): void {
  const tags = ['Keys'];
  app.addHook('onRequest', async (request) => enforce(refuseWithoutScope(request.caller, 'admin')));

  const Made = Type.Object({ ...KeyDocument.properties, key: Type.String({ description: 'Shown only this once.' }) });
  const body = { ...NewKey, examples: [{ name: 'agent', owner: 'design-team', scopes: ['read', 'edit'] }] };
  const making = {
    tags,
    operationId: 'create_key',
    summary: 'Make a key',
    body,
    response: responses({ 201: described('The key.', Made) }),
  };
  app.post('/keys', { schema: making }, async (request, reply) => {
    const { name, scopes, owner = `${name}-${crypto.randomUUID()}`, calls_per_minute, max_sessions } = request.body;
    const { stored, key } = await services.keys.make({
      name,
      scopes,
      owner,
      callsPerMinute: calls_per_minute,
      maxSessions: max_sessions,
    });
    auditRoute(services, request);
    return reply.code(201).send({ ...describe(stored), key });
  });

  const List = Type.Object({ keys: Type.Array(KeyDocument), ...PageFacts });
  const listing = { tags, operationId: 'list_keys', summary: 'List the keys', querystring: Strict(Paging()) };
  app.get(
    '/keys',
    { schema: { ...listing, response: responses({ 200: described('The oldest first.', List) }) } },
    (request) => {
      const [keys, page] = pageOf(services.keys.list(), request.query);
      return { keys: keys.map(describe), ...page };
    },
  );

  const revoking = {
    tags,
    operationId: 'revoke_key',
    summary: 'Revoke a key, at once',
    params: Type.Object({ id: Type.String() }),
  };
  app.delete(
    '/keys/:id',
    { schema: { ...revoking, response: responses({ 204: { description: 'Revoked.', type: 'null' } }) } },
    async (request, reply) => {
      await services.keys.revoke(request.params.id);
      auditRoute(services, request);
      return reply.code(204).send();
    },
  );
}
