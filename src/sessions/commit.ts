import { createHash } from 'node:crypto';
import { Problem } from '../problem.js';
import type { Draft } from './draft.js';
import type { Entry } from './ledger.js';

export interface EditRequest {
  tool: string;
  /** The name of the caller's key. */
  key: string | null;
  input: object;
  expectedRevision?: number;
  idempotencyKey?: string;
  dryRun?: boolean;
  /** For the file that the server is started with. */
  startFile?: string;
}

type Reply = Record<string, unknown>;

/** Runs an edit on a draft, and has it on disk before it answers. A failure at any point leaves no trace. */
export async function commit(draft: Draft, request: EditRequest, run: () => Promise<object>): Promise<Reply> {
  const { ledger, events } = draft.session;
  const { idempotencyKey, expectedRevision, dryRun } = request;
  const digest =
    idempotencyKey &&
    createHash('sha256')
      .update(JSON.stringify([request.tool, request.input]))
      .digest('hex');
  const earlier = idempotencyKey && !dryRun ? ledger.earlierAttempt(idempotencyKey) : undefined;
  if (earlier && earlier.request === digest) return earlier.reply;
  if (earlier) {
    throw new Problem(
      'idempotency_key_reused',
      'This Idempotency-Key was used in this session for a different call.',
      'Use a new key for each edit, and the same key only to repeat it.',
    );
  }
  const { head } = ledger;
  if (expectedRevision !== undefined && expectedRevision !== head.number) {
    throw new Problem(
      'stale_revision',
      `The edit expects revision ${expectedRevision}, but the session is at ${head.number}. It was not applied.`,
      'Look again at what you meant to change, then repeat the edit with the present revision.',
      { fields: { revision: head.number } },
    );
  }

  const result = await run();
  draft.throwIfCancelled();
  const kept = !dryRun && !draft.discarded;
  const number = kept && draft.steps.length ? head.number + 1 : head.number;
  const reply: Reply = {
    ...result,
    revision: number,
    dry_run: dryRun || undefined,
    entities: draft.edits.size && !draft.discarded ? draft.entities : undefined,
    notes: draft.notes.length ? [...new Set(draft.notes)] : undefined,
  };
  if (!kept) return reply;

  const entry: Entry = { startFile: request.startFile };
  const { tool, key } = request;
  if (draft.steps.length) {
    entry.revision = { number, parent: draft.parent, tool, key, time: new Date().toISOString(), steps: draft.steps };
  }
  if (draft.fileChanges.size) entry.files = [...draft.fileChanges];
  if (draft.checkpoints.length) entry.checkpoints = draft.checkpoints;
  if (draft.savedState && draft.savedState.model === draft.state.model) entry.saved = number;
  if (idempotencyKey && digest) entry.retry = { key: idempotencyKey, request: digest, reply };
  if (Object.values(entry).some(Boolean)) await ledger.append(entry, draft);
  if (entry.revision) events.emit('revision', ledger.head);
  return reply;
}
