import type { OperatorInfo } from '../../blender/operator-registry.js';
import type { Refusal } from '../verdict.js';
import { type Params, refuseCode, usesUnsavedState, withSafeSwitches } from './parameters.js';
import { confinePaths } from './paths.js';
import { verdictOf } from './verdicts.js';

export interface OperatorContext {
  /** True only if the server, the key and the session all allow exec. */
  exec: boolean;
  /** The names given with `--allow-operator`. */
  extraOperators: ReadonlySet<string>;
}

export interface AllowedCall {
  /** What to forward, in place of the caller's parameters. */
  params: Params;
  pathParameters: string[];
  /** Whether the journal may hold the call itself, in place of a snapshot. */
  replayable: boolean;
  /** Whether the workspace must be brought to Blender before the call, and back after it. */
  touchesFiles: boolean;
  runsCode: boolean;
}

export function decideOperator(
  operator: OperatorInfo,
  params: Params,
  context: OperatorContext,
): AllowedCall | { refusal: Refusal } {
  const refusal = refuseByName(operator.idname, context) ?? (context.exec ? undefined : refuseCode(operator, params));
  if (refusal) return { refusal };

  const paths = confinePaths(operator, withSafeSwitches(operator, params));
  if ('refusal' in paths) return paths;

  const kind = verdictOf(operator.idname)?.kind;
  // Code can do anything that a file operator can.
  const runsCode = kind === undefined || kind === 'exec' || refuseCode(operator, params) !== undefined;
  const touchesFiles = paths.namesFiles || runsCode || (kind !== 'replayable' && kind !== 'ordinary');
  return {
    params: paths.params,
    pathParameters: paths.pathParameters,
    replayable: kind === 'replayable' && !touchesFiles && !usesUnsavedState(params),
    touchesFiles,
    runsCode,
  };
}

function refuseByName(idname: string, context: OperatorContext): Refusal | undefined {
  const verdict = verdictOf(idname);
  if (!verdict) {
    if (context.extraOperators.has(idname)) return undefined;
    return {
      rule: 'operator_not_reviewed',
      reason: `${idname} is not in the catalogue of reviewed operators.`,
      remedy: `Start the server with --allow-operator ${idname}.`,
    };
  }
  if (!('refusal' in verdict) || (verdict.kind === 'exec' && context.exec)) return undefined;
  return { ...verdict.refusal, reason: `${idname} ${verdict.refusal.reason}` };
}
