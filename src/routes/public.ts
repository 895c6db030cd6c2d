import { extname } from 'node:path';
import { Type } from '@sinclair/typebox';
import { Choice } from '../schema.js';
import type { Services } from '../services.js';
import type { App } from './app.js';
import { Binary, described, responses } from './openapi.js';

/** The routes that need no key. They reveal nothing about sessions. */
export function publicRoutes(app: App, services: Services): void {
  const health = {
    tags: ['Service'],
    operationId: 'health',
    summary: 'Check that the server is up',
    security: [],
    response: responses({ 200: described('It is.', Type.Object({ status: Choice(['ok']) })) }),
  };
  app.get('/health', { schema: health, logLevel: 'warn' }, () => ({ status: 'ok' }));

  const picture = {
    tags: ['Pictures'],
    operationId: 'get_linked_picture',
    summary: 'Follow an image_url',
    security: [],
    params: Type.Object({ name: Type.String() }),
    querystring: Type.Object({ signature: Type.Optional(Type.String()) }),
    response: responses({ 200: { description: 'The picture.', content: { 'image/*': { schema: Binary } } } }),
  };
  app.get('/pictures/:name', { schema: picture }, async ({ params, query }, reply) => {
    const image = await services.links.read(params.name, query.signature ?? '');
    return reply
      .type(`image/${extname(params.name).slice(1)}`)
      .header('cache-control', 'private, max-age=3600')
      .send(image);
  });
}
