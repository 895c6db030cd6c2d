import { ALLOWED_BY_MODULE } from './ifc-api-allowed.js';

export type IfcApiVerdict = { allowed: true } | { allowed: false; rule: string; reason: string };

const ALLOWED = new Set(
  Object.entries(ALLOWED_BY_MODULE).flatMap(([module, names]) =>
    names
      .trim()
      .split(/\s+/)
      .map((name) => `${module}.${name}`),
  ),
);

const EVALUATES_TEXT = { rule: 'ifc_api_evaluates_text', because: 'it evaluates a formula' };

/** Anything off the allow-list is refused anyway. These entries say why. */
const REFUSED = [
  { rule: 'ifc_api_touches_files', because: 'it reads a file on the server', names: ['alignment.create_from_csv'] },
  { ...EVALUATES_TEXT, names: ['cost.edit_cost_value_formula', 'cost.calculate_cost_item_resource_value'] },
  {
    rule: 'ifc_api_other_model',
    because: "it works on a model other than the session's",
    names: ['project.append_asset', 'project.create_file'],
  },
  {
    rule: 'ifc_api_not_recorded',
    because: 'it replaces the open transaction with its own, so its changes could be neither journalled nor undone',
    names: [
      'alignment.add_vertical_layout',
      'alignment.add_zero_length_segment',
      'alignment.create',
      'alignment.create_by_pi_method',
      'alignment.create_layout_segment',
      'alignment.create_representation',
      'alignment.layout_horizontal_alignment_by_pi_method',
      'alignment.layout_vertical_alignment_by_pi_method',
      'alignment.update_end_point',
    ],
  },
  {
    rule: 'ifc_api_not_recorded',
    because: 'it changes the Python process, not the model',
    names: ['alignment.register_referent_name_callback'],
  },
  {
    rule: 'ifc_api_needs_python',
    because: 'it takes Python objects that JSON cannot express',
    names: ['style.add_surface_textures', 'unit.add_derived_unit'],
  },
];

/** Many functions hand a caller's keys to `setattr`, where these reach the C++ pointer instead of an IFC attribute. */
const WRAPPER_KEY = /^(this|thisown|_.*)$/s;
/** These store their keys as property names and never as attributes. */
const KEYS_ARE_DATA = new Set(['pset.edit_pset', 'pset.edit_qto']);

export function ifcApiVerdict(name: string, args: Record<string, unknown>): IfcApiVerdict {
  const refusal = REFUSED.find(({ names }) => names.includes(name));
  if (refusal) return refuse(refusal.rule, `${name} is refused, because ${refusal.because}.`);
  if (!ALLOWED.has(name)) {
    return refuse('ifc_api_not_listed', `${name} is not on the list of ifcopenshell.api functions that may be called.`);
  }
  if (name === 'cost.assign_cost_item_quantity' && args.formula) {
    return refuse(EVALUATES_TEXT.rule, `${name} is refused with \`formula\`, because ${EVALUATES_TEXT.because}.`);
  }
  const key = KEYS_ARE_DATA.has(name) ? undefined : findWrapperKey(args);
  if (key !== undefined) {
    return refuse(
      'ifc_api_wrapper_key',
      `The key "${key}" is refused, because it names Python internals, not IFC data.`,
    );
  }
  return { allowed: true };
}

function refuse(rule: string, reason: string): IfcApiVerdict {
  return { allowed: false, rule, reason };
}

/** Without recursion, because the caller chooses the depth. */
function findWrapperKey(args: object): string | undefined {
  const queue = [args];
  for (const container of queue) {
    for (const [key, value] of Object.entries(container)) {
      if (WRAPPER_KEY.test(key)) return key;
      if (typeof value === 'object' && value !== null) queue.push(value);
    }
  }
  return undefined;
}
