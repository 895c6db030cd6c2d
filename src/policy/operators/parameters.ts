import type { OperatorInfo } from '../../blender/operator-registry.js';
import { needsExec } from '../needs-exec.js';
import type { Refusal } from '../verdict.js';

export type Params = Record<string, unknown>;

/** Operators written in Python pass these to `eval`, some of them even when they are not set. */
const EVALUATED = new Set([
  'data_path',
  'data_path_iter',
  'data_path_item',
  'eval_string',
  'list_path',
  'active_index_path',
  'prop_string',
]);

/** Switches that lead to code, with what they do. Their defaults can follow a preference, so they are sent as false. */
const CODE_SWITCHES = new Map([
  ['use_scripts', "runs the file's scripts"],
  ['use_trusted', "runs the files' scripts"],
  ['load_ui', "loads the file's layout, which can start a render"],
  ['export_use_gltfpack', 'starts another program'],
]);

/** A job would outlast the call, and the checks that follow it. */
const JOB_SWITCH = 'as_background_job';

/** These rules go by an operator's shape, so they also hold for one that `--allow-operator` names. */
export function refuseCode(operator: OperatorInfo, params: Params): Refusal | undefined {
  const { idname, python_module: module, properties } = operator;
  if (module?.endsWith('presets')) return needsExec('operator_runs_script', `${idname} uses presets: Python scripts.`);
  for (const { name, struct } of properties) {
    if (module && EVALUATED.has(name)) {
      return needsExec('operator_evaluates_text', `${idname} evaluates its parameter ${name} as Python.`);
    }
    if (!isSet(params[name])) continue;
    if (struct === 'NodeSetting') {
      return needsExec('node_settings', `${idname} evaluates ${name} as Python. Leave it out, and use set_property.`);
    }
    if (name === 'app_template') return needsExec(name, `With ${name}, ${idname} imports a template as Python.`);
    if (CODE_SWITCHES.has(name)) return needsExec(name, `With ${name}, ${idname} ${CODE_SWITCHES.get(name)}.`);
  }
  return undefined;
}

export function withSafeSwitches(operator: OperatorInfo, params: Params): Params {
  const safe = { ...params };
  for (const { name } of operator.properties) {
    if (CODE_SWITCHES.has(name)) safe[name] ??= false;
    if (name === JOB_SWITCH) safe[name] = false;
  }
  return safe;
}

/** Whether the call uses what a .blend does not keep: the view, or a number that names data in one process only. */
export function usesUnsavedState(params: Params): boolean {
  return Object.entries(params).some(
    ([name, value]) => name.endsWith('session_uid') || value === 'VIEW' || (isRecord(value) && usesUnsavedState(value)),
  );
}

export function isRecord(value: unknown): value is Params {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

function isSet(value: unknown): boolean {
  return Array.isArray(value) ? value.length > 0 : value !== undefined && value !== false && value !== '';
}
