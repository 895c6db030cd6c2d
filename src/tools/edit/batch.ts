import { Type } from '@sinclair/typebox';
import { nearestNames } from '../../nearest.js';
import { refuseEffect } from '../../policy/access.js';
import { enforce } from '../../policy/verdict.js';
import { Problem, toProblem } from '../../problem.js';
import { Defaulted, Dictionary } from '../../schema.js';
import type { Draft } from '../../sessions/draft.js';
import { Text } from '../fields.js';
import { type Context, editTool, Strict, type Tool } from '../tool.js';
import { validate } from '../validation.js';

const MOST_CALLS = 200;
/** References can repeat a large result many times over. */
const MOST_REFERENCED_CHARACTERS = 16 * 2 ** 20;

const Call = Strict({
  tool: Text('Any tool but batch, checkpoint, restore and undo.', 100),
  input: Defaulted(
    Dictionary(Type.Unknown(), {
      description:
        'Its own inputs. Any value may be {"$result": "0.created.1.global_id"}: a path into the results of earlier calls, ' +
        'counted from 0. A * in the path takes every item of a list.',
    }),
    {},
  ),
});

export const batch = editTool({
  name: 'batch',
  group: 'Editing',
  description:
    'Runs several calls as one revision: all of them, or none if one fails. Later calls see what earlier ones did, and can use their results.',
  input: { calls: Type.Array(Call, { minItems: 1, maxItems: MOST_CALLS }) },
  output: { results: Type.Array(Dictionary(Type.Unknown()), { description: 'The answer of each call, in order.' }) },
  example: {
    calls: [
      {
        tool: 'create_elements',
        input: { elements: [{ kind: 'column', storey: 'Ground Floor', position: [-2, -2], height: 2.7 }] },
      },
      {
        tool: 'edit_elements',
        input: { global_ids: { $result: '0.created.*.global_id' }, attributes: { Name: 'Flagpole' } },
      },
    ],
  },
  async run({ calls }, draft, context) {
    // Every call is allowed before the first is made.
    const tools = await Promise.all(
      calls.map((call, step) => inStep(step, call.tool, async () => allowedTool(call.tool, draft, context))),
    );
    const references = new References();
    for (const [step, tool] of tools.entries()) {
      draft.throwIfCancelled();
      draft.call.report?.(`Call ${step + 1} of ${calls.length}: ${tool.name}`);
      await inStep(step, tool.name, async () => {
        const input = references.resolve(calls[step]?.input);
        validate(tool.ownInput, input);
        const result = JSON.parse(JSON.stringify(await tool.run(input as object, draft, context)));
        if (draft.discarded)
          throw new Problem(
            'blender_error',
            `The code failed: ${result.error}`,
            'Mend the code, and repeat the batch.',
          );
        references.results.push(result);
      });
    }
    return { results: references.results };
  },
});

function allowedTool(name: string, draft: Draft, { tools, caller, services }: Context): Tool {
  const tool = tools.get(name);
  if (!tool)
    throw new Problem(
      'invalid_input',
      'There is no such tool.',
      `The nearest are ${nearestNames(name, tools.keys()).join(', ')}.`,
    );
  if (tool.name === 'batch' || (tool.group === 'Revisions' && tool.effect !== 'query')) {
    throw new Problem('invalid_input', 'It cannot be part of a batch, which is one revision.', 'Call it on its own.');
  }
  enforce(refuseEffect(tool.effect, caller, draft.session.ledger.options, services.settings));
  return tool;
}

async function inStep<Result>(step: number, tool: string, work: () => Promise<Result>): Promise<Result> {
  try {
    return await work();
  } catch (error) {
    const { code, message, hint, options } = toProblem(error);
    const detail = `Call ${step} (${tool}) failed, so none of the batch was applied. ${message}`;
    throw new Problem(code, detail, hint, { ...options, fields: { ...options.fields, step } });
  }
}

class References {
  readonly results: Record<string, unknown>[] = [];
  private characters = 0;

  resolve(value: unknown): unknown {
    if (Array.isArray(value)) return value.map((item) => this.resolve(item));
    if (typeof value !== 'object' || value === null) return value;
    if (!('$result' in value))
      return Object.fromEntries(Object.entries(value).map(([name, inner]) => [name, this.resolve(inner)]));
    const path = String(value.$result);
    const text = JSON.stringify(follow(this.results, path.split('.'), path));
    this.characters += text.length;
    if (this.characters <= MOST_REFERENCED_CHARACTERS) return JSON.parse(text);
    throw new Problem(
      'too_large',
      'The references of this batch add up to more than 16 MiB.',
      'Refer to only the fields that are needed.',
    );
  }
}

function follow(value: unknown, [key, ...rest]: string[], path: string): unknown {
  if (key === undefined) return value;
  if (key === '*' && Array.isArray(value)) return value.map((item) => follow(item, rest, path));
  const holder = (typeof value === 'object' && value) || {};
  if (Object.hasOwn(holder, key)) return follow((holder as Record<string, unknown>)[key], rest, path);
  const known = Object.keys(holder).slice(0, 30).join(', ') || 'nothing';
  throw new Problem(
    'invalid_input',
    `The $result "${path}" leads nowhere at "${key}".`,
    `At that point there is: ${known}.`,
  );
}
