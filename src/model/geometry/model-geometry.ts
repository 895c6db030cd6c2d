import { Layered } from '../layered.js';
import type { MeshPack } from './pack.js';

/** A pack, and the products in it that have a body which could not be built. */
export interface Meshes extends MeshPack {
  failed: number[];
}

/** Where one product's placement and meshes are. */
export class Placed {
  constructor(
    readonly pack: MeshPack,
    readonly row: number,
    readonly failed: boolean,
  ) {}

  get id(): number {
    return this.pack.productId[this.row] as number;
  }

  get hasBody(): boolean {
    return this.pack.productPartStart[this.row] !== this.pack.productPartStart[this.row + 1];
  }

  get matrix(): Float64Array {
    return this.pack.productMatrix.subarray(16 * this.row, 16 * this.row + 16);
  }

  get bounds(): Float64Array {
    return this.pack.productBounds.subarray(6 * this.row, 6 * this.row + 6);
  }

  get localBounds(): Float64Array {
    return this.pack.productLocalBounds.subarray(6 * this.row, 6 * this.row + 6);
  }
}

/** Within this of the origin, Blender's float32 still tells a twentieth of a millimetre. */
const NEAR_METRES = 500;

/** One revision's meshes. Immutable. */
export class ModelGeometry {
  private constructor(
    private readonly placed: Layered<number, Placed>,
    /** The point of the model that lies at Blender's origin. */
    readonly origin: readonly number[],
  ) {}

  /** A later pack overrides an earlier one. */
  static of(packs: Meshes[]): ModelGeometry {
    const placed = new Map(packs.flatMap(rowsOf));
    return new ModelGeometry(new Layered(placed), originFor([...placed.values()]));
  }

  get(id: number): Placed | undefined {
    return this.placed.get(id);
  }

  all(): Placed[] {
    return this.placed.values();
  }

  with(removed: number[], meshes: Meshes | undefined): ModelGeometry {
    const gone = removed.filter((id) => this.get(id)).map((id) => [id, null] as const);
    const placed = this.placed.with([...gone, ...(meshes ? rowsOf(meshes) : [])]);
    return placed === this.placed ? this : new ModelGeometry(placed, this.origin);
  }

  at(origin: readonly number[]): ModelGeometry {
    return new ModelGeometry(this.placed, origin);
  }
}

function rowsOf(meshes: Meshes): [number, Placed][] {
  const failed = new Set(meshes.failed);
  return Array.from(meshes.productId, (id, row) => [id, new Placed(meshes, row, failed.has(id))]);
}

/** The median, so that a few strays do not move it. */
function originFor(products: Placed[]): number[] {
  const bodies = products.filter((product) => product.hasBody);
  const points = bodies.length ? bodies.map((body) => body.bounds) : products.map(({ matrix }) => matrix.subarray(12));
  return [0, 1, 2].map((axis) => {
    const median = Float64Array.from(points, (point) => point[axis] as number).sort()[points.length >> 1] ?? 0;
    return Math.abs(median) > NEAR_METRES ? Math.round(median) : 0;
  });
}
