import { type Static, Type } from '@sinclair/typebox';
import { Problem } from '../../problem.js';
import { Defaulted, Nullable } from '../../schema.js';
import type { Draft } from '../../sessions/draft.js';
import type { Revision } from '../../sessions/ledger.js';
import { OptionalText } from '../fields.js';
import { PageFacts, Paging, pageOf } from '../paging.js';
import { listObjects } from '../scene/objects.js';
import { editTool, queryTool } from '../tool.js';

const MOST_CHECKPOINTS = 1000;

const RevisionFacts = Type.Object({
  revision: Type.Integer(),
  tool: Type.String(),
  key: Nullable(Type.String(), { description: 'The name of the key that made it.' }),
  time: Type.String(),
  parent: Nullable(Type.Integer(), { description: 'The revision that undo goes back to.' }),
});

export function describeRevision({ number, tool, key, time, parent }: Revision): Static<typeof RevisionFacts> {
  return { revision: number, tool, key, time, parent: parent ?? null };
}

export const listRevisions = queryTool({
  name: 'list_revisions',
  group: 'Revisions',
  description:
    "Lists the session's revisions, the newest first, and its checkpoints. restore goes back to any of them.",
  input: Paging(50),
  output: {
    revision: Type.Integer({ description: 'The present one.' }),
    revisions: Type.Array(RevisionFacts),
    checkpoints: Type.Array(
      Type.Object({ checkpoint: Type.String(), label: Nullable(Type.String()), revision: Type.Integer() }),
    ),
    ...PageFacts,
  },
  example: { limit: 10 },
  async run(input, { session: { ledger } }) {
    const [revisions, page] = pageOf([...ledger.revisions.values()].reverse(), input);
    const checkpoints = [...ledger.checkpoints.values()].map(({ id, label, revision }) => ({
      checkpoint: id,
      label,
      revision,
    }));
    return { revision: ledger.head.number, revisions: revisions.map(describeRevision), checkpoints, ...page };
  },
});

export const checkpoint = editTool({
  name: 'checkpoint',
  group: 'Revisions',
  description:
    'Names the present revision of the model and the scene, for restore. It copies nothing, and a named revision is never dropped to save disk.',
  input: { label: OptionalText('Your own words for it.', 200) },
  output: { checkpoint: Type.String({ description: 'Its id: ckpt1, ckpt2, …' }), label: Nullable(Type.String()) },
  example: { label: 'Before the changes' },
  async run({ label = null }, draft) {
    const { checkpoints, head } = draft.session.ledger;
    if (checkpoints.size >= MOST_CHECKPOINTS) {
      throw new Problem(
        'too_large',
        `A session has at most ${MOST_CHECKPOINTS} checkpoints.`,
        'restore also takes a revision.',
      );
    }
    const id = `ckpt${checkpoints.size + 1}`;
    draft.checkpoints.push({ id, label, revision: head.number });
    return { checkpoint: id, label };
  },
});

export const restore = editTool({
  name: 'restore',
  group: 'Revisions',
  description:
    'Takes the model and the scene back to a checkpoint or a revision. That is itself a new revision, so nothing is lost and undo reverses it. Workspace files stay as they are.',
  input: {
    checkpoint_id: OptionalText('From checkpoint.', 100),
    revision: Type.Optional(Type.Integer({ minimum: 0, description: 'In place of a checkpoint.' })),
  },
  output: {
    restored: Type.Union([Type.String(), Type.Integer()], { description: 'The checkpoint or the revision.' }),
    objects: Type.Integer(),
  },
  example: { revision: 1 },
  async run({ checkpoint_id, revision }, draft) {
    const restored = checkpoint_id ?? revision;
    if (restored === undefined || (checkpoint_id !== undefined && revision !== undefined)) {
      throw new Problem(
        'invalid_input',
        'Exactly one of checkpoint_id and revision is needed.',
        'list_revisions shows both.',
      );
    }
    draft.step({ revert: typeof restored === 'number' ? restored : revisionOf(draft, restored) });
    return { restored, objects: (await listObjects(draft)).objects.length };
  },
});

export const undo = editTool({
  name: 'undo',
  group: 'Revisions',
  description:
    'Takes back the last edits, of the model and the scene alike. Calling it again goes further back. To redo, restore the revision that was undone.',
  input: { steps: Defaulted(Type.Integer({ minimum: 1, maximum: 10_000, description: 'How many revisions.' }), 1) },
  output: {
    undone: Type.Integer(),
    restored: Type.Integer({ description: 'The revision that the session is now the same as.' }),
  },
  example: { steps: 1, dry_run: true },
  async run({ steps }, draft) {
    const { revisions, head } = draft.session.ledger;
    let target = head;
    for (let step = 0; step < steps; step++) {
      const parent = revisions.get(target.parent ?? -1);
      if (!parent && target.parent !== undefined) {
        throw new Problem(
          'nothing_to_undo',
          `Only ${step} edits can be undone, not ${steps}: revision ${target.parent} was dropped to stay within the disk budget.`,
          'list_revisions shows what restore can still reach. A checkpoint is never dropped, and the operator can raise --history-budget-mb.',
        );
      }
      if (!parent) {
        throw new Problem(
          'nothing_to_undo',
          `There are ${step} edits to undo, not ${steps}.`,
          'list_revisions shows the history.',
        );
      }
      target = parent;
    }
    draft.step({ revert: target.number });
    draft.parent = target.parent;
    return { undone: steps, restored: target.number };
  },
});

function revisionOf({ session: { ledger } }: Draft, id: string): number {
  const found = ledger.checkpoints.get(id);
  if (found) return found.revision;
  const known = [...ledger.checkpoints.keys()].slice(-50).join(', ');
  throw new Problem(
    'not_found',
    `There is no checkpoint "${id}".`,
    known ? `The latest are ${known}.` : 'Make one with checkpoint.',
  );
}
