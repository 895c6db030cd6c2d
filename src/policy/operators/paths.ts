import type { OperatorInfo, OperatorParameter } from '../../blender/operator-registry.js';
import type { Refusal } from '../verdict.js';
import { refuseOutsideWorkspace, workspaceName } from '../workspace-path.js';
import { isRecord, type Params } from './parameters.js';

const PATH_SUBTYPES = new Set(['FILE_PATH', 'DIR_PATH']);
/** Paths and file names that Blender declares as plain text. */
const UNMARKED_PATHS = new Set(['filepath', 'directory', 'import_textures_dir']);
const UNMARKED_NAMES = new Set(['filename', 'export_texture_dir', 'relative_asset_identifier']);

export interface ConfinedPaths {
  params: Params;
  /** The parameters that hold a workspace name, which the bridge turns into a real path. */
  pathParameters: string[];
  namesFiles: boolean;
}

/** Throws `invalid_path` for a path that no file could have. */
export function confinePaths(operator: OperatorInfo, given: Params): ConfinedPaths | { refusal: Refusal } {
  const texts = textsOf(operator.properties, given);
  const refusal = texts.map(refuseOutsideWorkspace).find(Boolean);
  if (refusal) return { refusal };

  const params = { ...given };
  const pathParameters: string[] = [];
  for (const parameter of operator.properties.filter(isPath)) {
    const path = given[parameter.name];
    if (typeof path !== 'string' || path === '') continue;
    params[parameter.name] = isFolder(parameter) ? folderName(path) : workspaceName(path);
    pathParameters.push(parameter.name);
  }
  return { params, pathParameters, namesFiles: texts.length > 0 };
}

/** Every path, and every name that Blender joins to one, however deep in the parameters. */
function textsOf(parameters: OperatorParameter[], given: unknown, areFiles = false): string[] {
  if (!isRecord(given)) return [];
  return parameters.flatMap((parameter) => {
    const value = given[parameter.name];
    if (typeof value === 'string') return value && (areFiles || isPath(parameter) || isName(parameter)) ? [value] : [];
    const holdsFiles = parameter.struct === 'OperatorFileListElement';
    return [value].flat().flatMap((item) => textsOf(parameter.properties ?? [], item, holdsFiles));
  });
}

function isPath({ name, subtype = '' }: OperatorParameter): boolean {
  return PATH_SUBTYPES.has(subtype) || UNMARKED_PATHS.has(name);
}

function isName({ name, subtype }: OperatorParameter): boolean {
  return subtype === 'FILE_NAME' || UNMARKED_NAMES.has(name);
}

function isFolder({ name, subtype }: OperatorParameter): boolean {
  return subtype === 'DIR_PATH' || name === 'directory' || name.endsWith('_dir');
}

/** A folder is valid where a file in it would be. Its name ends in a slash, as Blender expects. */
function folderName(path: string): string {
  return workspaceName(`${path}/_`).slice(0, -1) || './';
}
