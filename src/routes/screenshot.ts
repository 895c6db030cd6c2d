import type { TSchema } from '@sinclair/typebox';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import { FORMATS } from '../picture/encoding.js';
import { Problem } from '../problem.js';
import type { Services } from '../services.js';
import { dispatch } from '../tools/dispatcher.js';
import { rawScreenshot } from '../tools/picture/screenshots.js';
import { type CallInputs, Strict } from '../tools/tool.js';
import { callOf } from './guards.js';
import { Binary, responses } from './openapi.js';

export function screenshotRoutes(app: FastifyInstance, services: Services): void {
  const { wait: _wait, ...fields } = rawScreenshot.input.properties;
  const content = Object.fromEntries(FORMATS.map((format) => [`image/${format}`, { schema: Binary }]));
  const schema = {
    tags: [rawScreenshot.group],
    summary: 'Download a picture',
    description: rawScreenshot.description,
    response: responses({ 200: { description: 'The picture.', content } }),
  };
  const handler = async (request: FastifyRequest, reply: FastifyReply): Promise<FastifyReply> => {
    const input = (request.method === 'POST' ? request.body : request.query) as CallInputs;
    const { image, format } = (await dispatch(services, rawScreenshot, input, callOf(request, reply))) as {
      image: Buffer;
      format: string;
    };
    return reply.type(`image/${format}`).header('cache-control', 'no-store').send(image);
  };
  const preValidation = async ({ query }: FastifyRequest): Promise<void> => {
    const given = query as Record<string, unknown>;
    for (const [name, text] of Object.entries(given)) {
      const { type, anyOf } = fields[name] ?? ({} as TSchema);
      if (typeof text === 'string' && (type === 'array' || anyOf)) given[name] = structureOf(name, text);
    }
  };
  const config = { dispatched: true };
  const body = { ...Strict(fields), examples: [rawScreenshot.example] };
  app.get(
    '/screenshot',
    { config, preValidation, schema: { ...schema, operationId: 'get_picture', querystring: Strict(fields) } },
    handler,
  );
  app.post('/screenshot', { config, schema: { ...schema, operationId: 'post_picture', body } }, handler);
}

/** A query string holds a list with commas, and anything else as JSON. */
function structureOf(name: string, text: string): unknown {
  try {
    return /^\s*[[{]/.test(text) ? JSON.parse(text) : text.split(',');
  } catch (error) {
    throw new Problem(
      'invalid_input',
      `"${name}" is not JSON: ${(error as Error).message}.`,
      'URL-encode it, or use POST.',
    );
  }
}
