import { type Change, decodeChange } from '../model/model.js';

/** An IFC file as it was opened. */
export interface ModelSource {
  /** The blob of its STEP text, as IfcOpenShell reads it. */
  sha256: string;
  bytes: number;
  /** The workspace file that it saves to. */
  file: string | null;
  notes: string[];
}

/** One change of the model, after those before it. Undo makes these a tree. */
export class Edit {
  readonly depth: number;

  /** `read` gives the change from memory at first, and from the journal once it is there. */
  constructor(
    readonly previous: Edit | undefined,
    readonly bytes: number,
    public read: () => Uint8Array,
  ) {
    this.depth = (previous?.depth ?? 0) + 1;
  }

  change(): Change {
    return decodeChange(this.read());
  }
}

export interface ModelState {
  source: ModelSource;
  edit?: Edit;
}

export interface Selection {
  products: number[];
  names: string[];
}

/** A call that gives the same scene whenever it is run again. */
export interface SceneCall {
  operation: string;
  params: object;
}

/** Blender's own start-up scene, an empty one, or a .blend snapshot. */
export type SceneStart = 'factory' | 'empty' | { snapshot: string };

/** A start, then calls. The calls always apply to the objects of the state's own model. */
export type SceneState = { depth: number } & (
  | { start: SceneStart; previous?: undefined; call?: undefined }
  | { call: SceneCall; previous: SceneState; start?: undefined }
);

/** All that a revision is. Immutable, so going back is only a matter of pointing at an earlier one. */
export interface State {
  model: ModelState | undefined;
  scene: SceneState;
  /** The workspace file that the scene was opened from or last saved to. */
  blendFile: string | null;
}

export const FIRST_STATE: State = { model: undefined, scene: { start: 'factory', depth: 0 }, blendFile: null };

/** What the journal holds of a revision. A `change` is the name of the field that holds its bytes. */
export type Step =
  | { model: ModelSource | null }
  | { change: string }
  | { scene: SceneStart }
  | { call: SceneCall }
  | { blendFile: string | null }
  | { revert: number };

export interface StepSources {
  editAfter(previous: Edit | undefined, field: string): Edit;
  stateAt(revision: number): State;
}

/** The one way from a state to the next, for a live edit and for a journal that is read back. */
export function advance(state: State, step: Step, sources: StepSources): State {
  if ('revert' in step) return sources.stateAt(step.revert);
  if ('model' in step) return { ...state, model: step.model ? { source: step.model } : undefined };
  if ('blendFile' in step) return { ...state, blendFile: step.blendFile };
  if ('scene' in step) return { ...state, scene: { start: step.scene, depth: 0 } };
  if ('call' in step) {
    // A selection replaces the one just before it.
    const previous = step.call.operation === 'select' ? withoutSelection(state.scene) : state.scene;
    return { ...state, scene: { call: step.call, previous, depth: previous.depth + 1 } };
  }
  const { source, edit } = state.model as ModelState;
  return { ...state, model: { source, edit: sources.editAfter(edit, step.change) } };
}

export function blobsOf({ model, scene }: State): string[] {
  let first = scene;
  while (first.previous) first = first.previous;
  return [...(model ? [model.source.sha256] : []), ...(typeof first.start === 'object' ? [first.start.snapshot] : [])];
}

/** A query found that an edit had gone before it. It starts again on the new revision. */
export class Overtaken extends Error {}

export function withoutSelection(scene: SceneState): SceneState {
  return scene.call?.operation === 'select' ? (scene.previous as SceneState) : scene;
}

/** The edits to take back, newest first, and then those to make, to get from one to the other. */
export function route(from: Edit | undefined, to: Edit | undefined): { back: Edit[]; forward: Edit[] } {
  const back: Edit[] = [];
  const forward: Edit[] = [];
  let [here, there] = [from, to];
  while (here !== there) {
    if (here && here.depth >= (there?.depth ?? 0)) {
      back.push(here);
      here = here.previous;
    } else if (there) {
      forward.push(there);
      there = there.previous;
    }
  }
  return { back, forward: forward.reverse() };
}
