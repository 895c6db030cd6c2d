import type { Refusal } from './verdict.js';

/** The refusal of something that would run a caller's code. */
export function needsExec(rule: string, reason: string): Refusal {
  return {
    rule,
    reason,
    remedy: "It needs exec: the server's --allow-exec, a key with the exec scope, and a session made with allow_exec.",
  };
}
