import type { Static, TSchema } from '@sinclair/typebox';
import { Type } from '@sinclair/typebox';
import { TypeCompiler } from '@sinclair/typebox/compiler';

/** A handler of the bridge, with the check that its reply must pass: a Blender that ran user code can say anything. */
export interface Method<Reply> {
  name: string;
  parse(reply: unknown): Reply;
  /** For the few replies that grow with the model. */
  large?: boolean;
}

export function method<Schema extends TSchema>(name: string, schema: Schema, large = false): Method<Static<Schema>> {
  const checker = TypeCompiler.Compile(schema);
  return {
    name,
    large,
    parse(reply: unknown): Static<Schema> {
      if (checker.Check(reply)) return reply;
      const fault = checker.Errors(reply).First();
      throw new TypeError(`The reply to ${name} is malformed at ${fault?.path}: ${fault?.message}`);
    },
  };
}

/** A handler that answers with nothing. */
export function command(name: string): Method<unknown> {
  return method(name, Type.Object({}));
}
