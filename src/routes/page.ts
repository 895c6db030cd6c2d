import { join } from 'node:path';
import fastifyStatic from '@fastify/static';
import { packageRoot } from '../package-root.js';
import type { App } from './app.js';

/** The page holds a key and shows text from any model, so it may run only its own script and talk only to this server. */
const CONTENT_SECURITY_POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  "img-src 'self' blob:",
  "connect-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
  "require-trusted-types-for 'script'",
].join('; ');

/** The page and its assets, as `npm run build` left them. They hold no data, so they need no key. */
export async function pageRoutes(app: App): Promise<void> {
  app.addHook('onRequest', async (_request, reply) => {
    reply.headers({
      'content-security-policy': CONTENT_SECURITY_POLICY,
      'x-content-type-options': 'nosniff',
      'referrer-policy': 'no-referrer',
    });
  });
  await app.register(fastifyStatic, { root: join(packageRoot, 'dist', 'page'), prefix: '/page/', index: false });
  app.get('/', { schema: { hide: true } }, (_request, reply) => reply.sendFile('index.html'));
}
