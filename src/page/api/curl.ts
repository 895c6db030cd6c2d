import { quote } from 'shlex';
import { type Call, urlOf } from './calls.js';

export const KEY_VARIABLE = 'BIMYARD_API_KEY';

/** For a POSIX shell. The key is left to a variable, so the line is safe to share. */
export function curlOf(call: Call): string {
  return [
    `curl ${quote(urlOf(call))}`,
    `-H "Authorization: Bearer $${KEY_VARIABLE}"`,
    ...(call.body ? [`-d ${quote(spaced(call.body))}`] : []),
    ...(call.fileName ? [`-o ${quote(call.fileName)}`] : []),
  ].join(' \\\n  ');
}

/** On one line, with spaces at which it can wrap. A line break within a string is escaped, so it is not touched. */
function spaced(body: object): string {
  return JSON.stringify(body, null, 1).replace(/\n */g, ' ');
}
