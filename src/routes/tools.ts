import { Type } from '@sinclair/typebox';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import { encode } from '../encoded.js';
import { Choice, Dictionary } from '../schema.js';
import type { Services } from '../services.js';
import { dispatch } from '../tools/dispatcher.js';
import { Job, type Jobs } from '../tools/jobs.js';
import { TOOLS } from '../tools/registry.js';
import type { CallInputs, Tool } from '../tools/tool.js';
import { callOf } from './guards.js';
import { describeJob, JobDocument } from './jobs.js';
import { described, responses } from './openapi.js';

const Prefer = Type.Optional(Type.String({ description: '`respond-async` answers 202 at once, with a job.' }));
const IdempotencyKey = Type.Optional(
  Type.String({
    maxLength: 255,
    description: 'Repeating a call with the same key gives its first answer, and edits once.',
  }),
);

const ToolList = Type.Object({
  tools: Type.Array(
    Type.Object({
      name: Type.String(),
      description: Type.String(),
      effect: Choice(['query', 'edit', 'exec']),
      input_schema: Dictionary(Type.Unknown()),
      example: Dictionary(Type.Unknown()),
    }),
  ),
  total: Type.Integer(),
  truncated: Type.Boolean(),
});

export function toolRoutes(app: FastifyInstance, services: Services, jobs: Jobs): void {
  const tools = [...TOOLS.values()];
  const listed = tools.map(({ name, description, effect, input, example }) => ({
    name,
    description,
    effect,
    input_schema: input,
    example,
  }));
  const schema = { operationId: 'list_tools', tags: ['Service'], summary: 'List the tools' };
  app.get(
    '/tools',
    { schema: { ...schema, response: responses({ 200: described('Every tool.', ToolList) }) } },
    () => ({
      tools: listed,
      total: listed.length,
      truncated: false,
    }),
  );

  for (const tool of tools) {
    const options = {
      config: {
        dispatched: true,
        documented: {
          headers: Type.Object({ Prefer, ...(tool.effect !== 'query' && { 'Idempotency-Key': IdempotencyKey }) }),
        },
      },
      schema: {
        operationId: tool.name,
        tags: [tool.group],
        summary: tool.name,
        description: tool.description,
        body: { ...tool.input, examples: [tool.example] },
        response: responses({
          200: described('The answer.', tool.output),
          202: described('Still running.', JobDocument),
        }),
      },
    };
    app.post(`/tools/${tool.name}`, options, async (request, reply) => {
      const result = await answer(tool, request, reply);
      return reply.type('application/json').send(encode(result).bytes);
    });
  }

  async function answer(tool: Tool, request: FastifyRequest, reply: FastifyReply): Promise<object> {
    const input = request.body as CallInputs;
    const call = callOf(request, reply);
    const wait = input.wait ?? (/\brespond-async\b/i.test(String(request.headers.prefer)) ? 0 : undefined);
    if (wait === undefined) return dispatch(services, tool, input, call);

    const { caller, baseUrl, idempotencyKey } = call;
    const job = new Job(caller.owner, tool, (own) =>
      dispatch(services, tool, input, { caller, baseUrl, idempotencyKey, ...own }),
    );
    const leave = (): void => void job.stop(call.signal?.reason);
    call.signal?.addEventListener('abort', leave);
    let timer: NodeJS.Timeout | undefined;
    await Promise.race([job.done, new Promise((resolve) => (timer = setTimeout(resolve, wait * 1000)))]);
    clearTimeout(timer);
    call.signal?.removeEventListener('abort', leave);
    // A refusal is not worth a job, and a caller who asked for one at once gets one however quick the call was.
    if ('problem' in job.outcome) throw job.outcome.problem;
    if ('result' in job.outcome && wait > 0) return job.outcome.result;
    jobs.keep(job);
    reply.code(202).header('location', `/jobs/${job.id}`);
    return describeJob(job);
  }
}
