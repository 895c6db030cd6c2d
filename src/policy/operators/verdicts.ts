import type { OperatorInfo } from '../../blender/operator-registry.js';
import { needsExec } from '../needs-exec.js';
import type { Refusal } from '../verdict.js';
import { COMPILES_SHADERS, EVALUATES_TEXT, INSTALLS, RUNS_SCRIPTS, STARTS_PROGRAMS } from './catalogue/code.js';
import { USES_FILES } from './catalogue/files.js';
import { ORDINARY } from './catalogue/ordinary.js';
import { REPLAYABLE } from './catalogue/replayable.js';
import { MANAGES_BLENDER, NEEDS_INTERFACE, UNCHECKED_PATHS, UNDO_STACK } from './catalogue/unavailable.js';

export type Verdict =
  | { kind: 'replayable' | 'ordinary' | 'files' }
  /** The refusal's reason follows the operator's name. `exec` lifts it; nothing lifts `unavailable`. */
  | { kind: 'exec' | 'unavailable'; refusal: Refusal };

function exec(rule: string, reason: string): Verdict {
  return { kind: 'exec', refusal: needsExec(rule, reason) };
}

function unavailable(rule: string, reason: string, instead: string): Verdict {
  return { kind: 'unavailable', refusal: { rule, reason, remedy: `No setting allows that. ${instead}` } };
}

/** Model-reviewed for Blender 5.2. Each list has a line `module: name name ...`, continued on indented lines. */
const CATALOGUE: [names: string, verdict: Verdict][] = [
  [REPLAYABLE, { kind: 'replayable' }],
  [ORDINARY, { kind: 'ordinary' }],
  [USES_FILES, { kind: 'files' }],
  [RUNS_SCRIPTS, exec('operator_runs_script', 'runs or writes Python.')],
  [EVALUATES_TEXT, exec('operator_evaluates_text', 'evaluates text as Python.')],
  [INSTALLS, exec('operator_installs_code', 'installs or enables code, changes preferences or uses the network.')],
  [STARTS_PROGRAMS, exec('operator_starts_program', 'starts another program.')],
  [COMPILES_SHADERS, exec('operator_compiles_shader', 'compiles Open Shading Language.')],
  [UNDO_STACK, unavailable('operator_undo_stack', "uses Blender's own history.", 'Use the undo tool.')],
  [
    MANAGES_BLENDER,
    unavailable(
      'operator_manages_blender',
      'ends, starts or reconfigures a Blender, which the server manages.',
      'Use the session routes, open_file or reset_scene.',
    ),
  ],
  [
    UNCHECKED_PATHS,
    unavailable(
      'operator_unchecked_paths',
      'uses paths that cannot be held inside the workspace.',
      'Use an operator that takes the path as a parameter, such as wm.obj_export or image.save_as.',
    ),
  ],
  [
    NEEDS_INTERFACE,
    unavailable(
      'operator_needs_interface',
      'needs a window on screen, and this Blender has none.',
      'Use set_property, or an operator that acts on the selection.',
    ),
  ],
];

function idnamesIn(list: string): string[] {
  return list
    .trim()
    .split(/\n(?! )/)
    .flatMap((entry) => {
      const [module, ...names] = entry.split(/:?\s+/);
      return names.map((name) => `${module}.${name}`);
    });
}

const ENTRIES = CATALOGUE.flatMap(([list, verdict]) => idnamesIn(list).map((idname) => [idname, verdict] as const));
const VERDICTS: ReadonlyMap<string, Verdict> = new Map(ENTRIES);

export function verdictOf(idname: string): Verdict | undefined {
  return VERDICTS.get(idname);
}

/** Each name as often as it is listed. */
export function cataloguedOperators(): string[] {
  return ENTRIES.map(([idname]) => idname);
}

export function operatorsWithoutVerdict(operators: readonly Pick<OperatorInfo, 'idname'>[]): string[] {
  return operators.map(({ idname }) => idname).filter((idname) => !VERDICTS.has(idname));
}
