/**
 * What IfcOpenShell's kernel built, as `bridge.kernel.build_meshes` returns it. The tables are laid out like those of
 * a MeshPack, but the shapes are not yet welded, recentred or simplified.
 */
export interface KernelMeshes {
  productId: Uint32Array;
  productMatrix: Float64Array;
  productPartStart: Uint32Array;
  partShape: Uint32Array;
  partMatrix: Float64Array;
  partColor: Float32Array;
  shapeVertexStart: Uint32Array;
  shapeIndexStart: Uint32Array;
  positions: Float64Array;
  indices: Uint32Array;
  /** Products that have a body which the kernel could not build. */
  failed: number[];
}

/** Anything larger would not be finite once it is squared as a float32. */
const LARGEST_NUMBER = 1e18;

/** Throws unless the value is whole and consistent. It comes from a process that may have run a caller's code. */
export function parseKernelMeshes(value: unknown): KernelMeshes {
  demand(typeof value === 'object' && value !== null, 'the reply', 'is not an object');
  const fields = value as Record<string, unknown>;
  const column = <T extends { length: number }>(name: string, type: new () => T, length?: number): T => {
    const array = fields[name];
    demand(array instanceof type, name, `is not a ${type.name}`);
    demand(length === undefined || array.length === length, name, `has ${array.length} entries, not ${length}`);
    return array;
  };
  const finite = (name: string, length: number): Float64Array => {
    const array = column(name, Float64Array, length);
    demand(
      array.every((number) => Math.abs(number) <= LARGEST_NUMBER),
      name,
      'holds a number that is out of range',
    );
    return array;
  };
  const starts = (name: string, rows?: number): [Uint32Array, number] => {
    const array = column(name, Uint32Array, rows === undefined ? undefined : rows + 1);
    demand(array[0] === 0 && array.every((start, row) => start >= (array[row - 1] ?? 0)), name, 'does not rise from 0');
    return [array, array.at(-1) ?? 0];
  };

  const productId = column('productId', Uint32Array);
  const known = new Set(productId);
  demand(known.size === productId.length, 'productId', 'names a product twice');
  const [productPartStart, partCount] = starts('productPartStart', productId.length);
  const [shapeVertexStart, vertexCount] = starts('shapeVertexStart');
  const shapeCount = shapeVertexStart.length - 1;
  const [shapeIndexStart, indexCount] = starts('shapeIndexStart', shapeCount);
  const { failed } = fields;
  demand(Array.isArray(failed) && failed.every((id) => known.has(id)), 'failed', 'is not a list of the products');

  const meshes: KernelMeshes = {
    productId,
    productMatrix: finite('productMatrix', 16 * productId.length),
    productPartStart,
    partShape: column('partShape', Uint32Array, partCount),
    partMatrix: finite('partMatrix', 16 * partCount),
    partColor: column('partColor', Float32Array, 4 * partCount),
    shapeVertexStart,
    shapeIndexStart,
    positions: finite('positions', 3 * vertexCount),
    indices: column('indices', Uint32Array, indexCount),
    failed,
  };
  demand(!meshes.partShape.some((shape) => shape >= shapeCount), 'partShape', 'names a shape that is not there');
  demand(!meshes.partColor.some((channel) => channel < 0 || channel > 1), 'partColor', 'is outside 0 to 1');
  for (let shape = 0; shape < shapeCount; shape++) {
    const { positions, indices } = kernelShape(meshes, shape);
    demand(indices.length % 3 === 0, 'shapeIndexStart', 'splits a triangle');
    demand(!indices.some((vertex) => 3 * vertex >= positions.length), 'indices', 'names a vertex outside its shape');
  }
  return meshes;
}

export function kernelShape(meshes: KernelMeshes, shape: number): { positions: Float64Array; indices: Uint32Array } {
  const [firstVertex = 0, endVertex = 0] = meshes.shapeVertexStart.subarray(shape, shape + 2);
  return {
    positions: meshes.positions.subarray(3 * firstVertex, 3 * endVertex),
    indices: meshes.indices.subarray(meshes.shapeIndexStart[shape], meshes.shapeIndexStart[shape + 1]),
  };
}

function demand(holds: boolean, name: string, fault: string): asserts holds {
  if (!holds) throw new Error(`The kernel's meshes are malformed: ${name} ${fault}.`);
}
