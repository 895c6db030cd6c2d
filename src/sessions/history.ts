import type { Ledger, Revision } from './ledger.js';
import {
  blobsOf,
  type Edit,
  type ModelSource,
  type ModelState,
  type SceneCall,
  type SceneStart,
  type SceneState,
  type State,
} from './state.js';

/** Revisions as plain data. What they share is listed once and named by its place in the list, or by -1 for none. */
export interface History {
  models: { source: ModelSource; edit: number }[];
  scenes: ({ start: SceneStart } | { call: SceneCall; previous: number })[];
  revisions: (Omit<Revision, 'state'> & { model: number; scene: number; blendFile: string | null })[];
  /** The revision whose model is what its file holds. */
  saved: number | undefined;
}

/** About what the journal takes for a revision, beside its changes. */
const REVISION_BYTES = 200;

/** The links of a chain that `known` lacks, the oldest first. */
function unknownLinks<Link extends { previous?: Link }>(
  last: Link | undefined,
  known: { has(link: Link): boolean },
): Link[] {
  const links: Link[] = [];
  for (let link = last; link && !known.has(link); link = link.previous) links.push(link);
  return links.reverse();
}

/** Each edit comes with the place of the one before it. */
export function packHistory(
  revisions: Revision[],
  saved: State | undefined,
): { history: History; edits: [Edit, after: number][] } {
  const [edits, scenes, models] = [
    new Map<Edit, number>(),
    new Map<SceneState, number>(),
    new Map<ModelState, number>(),
  ];
  const placeIn = <Item>(places: Map<Item, number>, item: Item | undefined): number => places.get(item as Item) ?? -1;
  const packed = revisions.map(({ state: { model, scene, blendFile }, ...facts }) => {
    for (const edit of unknownLinks(model?.edit, edits)) edits.set(edit, edits.size);
    for (const link of unknownLinks<SceneState>(scene, scenes)) scenes.set(link, scenes.size);
    if (model && !models.has(model)) models.set(model, models.size);
    return { ...facts, model: placeIn(models, model), scene: placeIn(scenes, scene), blendFile };
  });
  return {
    history: {
      models: [...models.keys()].map(({ source, edit }) => ({ source, edit: placeIn(edits, edit) })),
      scenes: [...scenes.keys()].map((link) =>
        link.call ? { call: link.call, previous: placeIn(scenes, link.previous) } : { start: link.start },
      ),
      revisions: packed,
      saved: revisions.find(({ state }) => state.model === saved?.model)?.number,
    },
    edits: [...edits.keys()].map((edit) => [edit, placeIn(edits, edit.previous)]),
  };
}

export function unpackHistory(history: History, edits: Edit[]): { revisions: Revision[]; saved: State | undefined } {
  const models = history.models.map(({ source, edit }) => ({ source, edit: edits[edit] }));
  const scenes: SceneState[] = [];
  for (const link of history.scenes) {
    if ('start' in link) scenes.push({ start: link.start, depth: 0 });
    else {
      const previous = scenes[link.previous] as SceneState;
      scenes.push({ call: link.call, previous, depth: previous.depth + 1 });
    }
  }
  const revisions = history.revisions.map(({ model, scene, blendFile, ...facts }) => ({
    ...facts,
    state: { model: models[model], scene: scenes[scene] as SceneState, blendFile },
  }));
  return { revisions, saved: revisions.find(({ number }) => number === history.saved)?.state };
}

/** What recovery has to read beside the model's source. */
export function bytesToReplay({ model }: State): number {
  return unknownLinks<Edit>(model?.edit, new Set()).reduce((sum, { bytes }) => sum + bytes, 0);
}

/**
 * The head, the checkpoints, and the newest other revisions that fit, in their order.
 * Whatever the first two or the workspace's files need anyway costs the others nothing.
 */
export function revisionsWithin(ledger: Ledger, blobSizes: ReadonlyMap<string, number>, budget: number): Revision[] {
  const counted = new Set<unknown>(ledger.blobsOfFiles());
  const costOf = (state: State): number => {
    const sizes = new Map<unknown, number>([
      ...unknownLinks<Edit>(state.model?.edit, counted).map((edit) => [edit, edit.bytes] as const),
      ...unknownLinks<SceneState>(state.scene, counted).map(
        (link) => [link, JSON.stringify(link.call ?? '').length] as const,
      ),
      ...blobsOf(state).map((blob) => [blob, counted.has(blob) ? 0 : (blobSizes.get(blob) ?? 0)] as const),
    ]);
    for (const part of sizes.keys()) counted.add(part);
    return [...sizes.values()].reduce((sum, bytes) => sum + bytes, REVISION_BYTES);
  };
  const kept = new Set([ledger.head.number, ...[...ledger.checkpoints.values()].map(({ revision }) => revision)]);
  for (const number of kept) costOf(ledger.stateAt(number));
  const all = [...ledger.revisions.values()];
  let left = budget;
  for (const { number, state } of all.toReversed()) {
    if (!kept.has(number)) left -= costOf(state);
    if (left < 0) break;
    kept.add(number);
  }
  return all.filter(({ number }) => kept.has(number));
}
