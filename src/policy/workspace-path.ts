import { posix } from 'node:path';
import { Problem } from '../problem.js';
import { enforce, type Refusal } from './verdict.js';

export const MAX_PATH_BYTES = 1024;
const MAX_SEGMENT_BYTES = 255;

/** One spelling for each file: macOS sends decomposed letters, and Windows sends backslashes. */
function normalise(path: string): string {
  return posix.normalize(path.normalize('NFC').replaceAll('\\', '/'));
}

export function refuseOutsideWorkspace(path: string): Refusal | undefined {
  if (!/^(\/|[a-z]:|\.\.(\/|$))/i.test(normalise(path))) return undefined;
  return {
    rule: 'path_outside_workspace',
    reason: `The path "${path}" is outside the session's workspace.`,
    remedy: 'No setting allows that. Upload the file with PUT /sessions/{id}/files/{name}, and use that name.',
  };
}

/** The name under which the workspace knows a file. Throws where the path is no file inside the workspace. */
export function workspaceName(path: string): string {
  enforce(refuseOutsideWorkspace(path));
  const name = normalise(path);
  const fault = faultOf(name);
  if (fault) {
    throw new Problem(
      'invalid_path',
      `The path ${JSON.stringify(path.slice(0, 200))} ${fault}.`,
      'Use a file name such as "house.ifc" or "exports/house.glb".',
    );
  }
  return name;
}

function faultOf(name: string): string | undefined {
  if (name === '.' || name.endsWith('/')) return 'names a folder, not a file';
  if (/[\p{Cc}\p{Cs}]/u.test(name)) return 'holds a control character';
  if (Buffer.byteLength(name) > MAX_PATH_BYTES) return `is longer than ${MAX_PATH_BYTES} bytes`;
  if (name.split('/').some((segment) => Buffer.byteLength(segment) > MAX_SEGMENT_BYTES)) {
    return `has a part longer than ${MAX_SEGMENT_BYTES} bytes`;
  }
  return undefined;
}
