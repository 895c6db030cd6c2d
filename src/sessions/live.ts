import type { BlenderProcess } from '../blender/process.js';
import type { Model } from '../model/model.js';
import type { SceneTable } from '../model/scene-table.js';
import type { Blobs } from '../store/blobs.js';
import { LiveFiles } from './live-files.js';
import { LiveMeshes } from './live-meshes.js';
import { LiveModel } from './live-model.js';
import { LiveScene } from './live-scene.js';
import type { State } from './state.js';

/** A session's Blender, and what it holds. All of it can be rebuilt from the store, each part only when needed. */
export class Live {
  readonly files: LiveFiles;
  readonly model: LiveModel;
  readonly meshes: LiveMeshes;
  readonly scene: LiveScene;
  /** Such a process could say anything about a file, so it never imports one. */
  hasRunCode = false;
  /** The rest of an import goes on after its first answer, and needs the model to stay as it is until `done`. */
  importing: { sha256: string; model: Model; done: Promise<void> } | undefined;
  described: { state: State; table: SceneTable } | undefined;

  constructor(
    readonly blender: BlenderProcess,
    blobs: Blobs,
  ) {
    this.files = new LiveFiles(blender, blobs);
    this.model = new LiveModel(blender, blobs);
    this.meshes = new LiveMeshes(blender);
    this.scene = new LiveScene(blender, blobs, this.meshes);
  }
}
