import { Problem } from '../problem.js';

export interface Refusal {
  /** A stable name for the rule, such as `read_only_session`. */
  rule: string;
  /** What was refused, and why. */
  reason: string;
  /** The setting or step that would allow the call. */
  remedy: string;
}

/** Turns a rule's decision into the 403 that the caller sees. */
export function enforce(refusal: Refusal | undefined): void {
  if (refusal) throw new Problem('refused', refusal.reason, refusal.remedy, { fields: { rule: refusal.rule } });
}
