import { quote } from 'shlex';
import { type Call, urlOf } from './calls.js';

export const KEY_VARIABLE = 'BIMYARD_API_KEY';

/** For a POSIX shell. The key is left to a variable, so the line is safe to share. */
export function curlOf(call: Call): string {
  return [
    `curl ${quote(urlOf(call))}`,
    `-H "Authorization: Bearer $${KEY_VARIABLE}"`,
    ...(call.body ? [`-d ${quote(JSON.stringify(call.body))}`] : []),
    ...(call.fileName ? [`-o ${quote(call.fileName)}`] : []),
  ].join(' \\\n  ');
}
