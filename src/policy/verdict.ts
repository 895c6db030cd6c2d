import { Problem } from '../problem.js';

export interface Refusal {
  /** A stable name for the rule, such as `read_only_session`. */
  rule: string;
  /** What was refused, and why. */
  reason: string;
  /** The setting or step that would allow the call. */
  remedy: string;
}

/** A rule's decision as the 403 that the caller sees. */
export function refused({ rule, reason, remedy }: Refusal): Problem {
  return new Problem('refused', reason, remedy, { fields: { rule } });
}

export function enforce(refusal: Refusal | undefined): void {
  if (refusal) throw refused(refusal);
}
