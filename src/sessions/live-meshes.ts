import { command } from '../blender/method.js';
import type { BlenderProcess } from '../blender/process.js';
import { oncePer } from '../memo.js';
import type { ModelGeometry } from '../model/geometry/model-geometry.js';
import type { MeshPack } from '../model/geometry/pack.js';
import type { ModelIndex } from '../model/model-index.js';
import { withDefaultColors } from '../picture/default-colors.js';

const addPack = command('add_pack');
const dropPacks = command('drop_packs');

/** The key that stands for Blender's own objects. */
export const SCENE_PACK = 0;

const packsOf = oncePer((geometry: ModelGeometry) => new Set(geometry.all().map(({ pack }) => pack)));

/** Gives Blender the mesh packs of a revision, and takes back those that it no longer needs. */
export class LiveMeshes {
  private readonly keys = new Map<MeshPack, number>();
  private lastKey = SCENE_PACK;

  constructor(private readonly blender: BlenderProcess) {}

  async bring(index: ModelIndex, geometry: ModelGeometry): Promise<void> {
    const wanted = packsOf(geometry);
    const stale = [...this.keys].filter(([pack]) => !wanted.has(pack));
    for (const [pack] of stale) this.keys.delete(pack);
    if (stale.length) await this.blender.call(dropPacks, { keys: stale.map(([, key]) => key) });
    for (const pack of wanted) {
      if (this.keys.has(pack)) continue;
      const key = ++this.lastKey;
      await this.blender.call(addPack, {
        ...pack,
        partColor: withDefaultColors(pack, index),
        key,
        origin: geometry.origin,
      });
      this.keys.set(pack, key);
    }
  }

  keyOf(pack: MeshPack): number {
    return this.keys.get(pack) as number;
  }
}
