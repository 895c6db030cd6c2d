import { needsExec } from './needs-exec.js';
import type { Refusal } from './verdict.js';

// Rules that the text of a path decides. Those that need RNA's types (file paths, drivers) are in the bridge.

/** They lead to preferences, key maps and the file browser's view of the server. */
const INTERFACE_COLLECTIONS = new Set(['window_managers', 'screens']);

const FREESTYLE = needsExec('freestyle', 'Freestyle runs Python as it renders.');
const SHADER_SCRIPT = needsExec('shader_script', 'Open Shading Language is code, and can read files.');

/** Properties that may only be cleared without exec. */
const CODE_PROPERTIES = new Map([
  ['use_freestyle', FREESTYLE],
  ['shading_system', SHADER_SCRIPT],
  ['bytecode', SHADER_SCRIPT],
  ['custom_bytecode', SHADER_SCRIPT],
  ['custom_filepath', SHADER_SCRIPT],
  ['custom_shader', SHADER_SCRIPT],
]);

export function refusePropertyRead(collection: string): Refusal | undefined {
  if (!INTERFACE_COLLECTIONS.has(collection)) return undefined;
  return {
    rule: 'interface_property',
    reason: `${collection} belongs to Blender's interface, not to the scene.`,
    remedy: 'No setting allows that. Use a collection such as objects, materials or scenes.',
  };
}

export function refusePropertyWrite(
  collection: string,
  path: string,
  value: unknown,
  context: { exec: boolean },
): Refusal | undefined {
  const clears = value === false || value === null || value === '';
  return refusePropertyRead(collection) ?? (context.exec || clears ? undefined : CODE_PROPERTIES.get(lastName(path)));
}

/**
 * Whether setting this may make Blender read a file. The workspace must then reach Blender first, and the edit needs a
 * snapshot, because the file may have changed by the time of a replay. A node's socket can hold a path too.
 */
export function mayNameFile(path: string, value: unknown): boolean {
  return typeof value === 'string' && /file|path|dir|value$/.test(lastName(path));
}

/** The RNA property that a path ends on. Empty where it ends on an index or a key. */
function lastName(path: string): string {
  return path.endsWith(']') ? '' : path.slice(path.lastIndexOf('.') + 1);
}
