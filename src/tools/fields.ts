import { type TArray, type TOptional, type TString, Type } from '@sinclair/typebox';
import { MAX_PATH_BYTES } from '../policy/workspace-path.js';

export const MOST_TARGETS = 100_000;

/** Text that is not blank. */
export function Text(description: string, maxLength = 1000): TString {
  return Type.String({ pattern: '\\S', maxLength, description });
}

export function OptionalText(description: string, maxLength?: number): TOptional<TString> {
  return Type.Optional(Text(description, maxLength));
}

export function Texts(description: string, maxItems: number = MOST_TARGETS): TOptional<TArray<TString>> {
  return Type.Optional(Type.Array(Type.String({ pattern: '\\S', maxLength: 1000 }), { maxItems, description }));
}

export function WorkspacePath(description: string): TString {
  return Text(`${description} Relative to the session's workspace.`, MAX_PATH_BYTES);
}
