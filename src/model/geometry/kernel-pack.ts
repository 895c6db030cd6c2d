import { type KernelMeshes, kernelShape } from './kernel-meshes.js';
import type { MeshPack } from './pack.js';
import { PackBuilder, type Part } from './pack-builder.js';
import { weld } from './shape.js';

export function packKernelMeshes(meshes: KernelMeshes): MeshPack {
  const builder = new PackBuilder();
  const shapes = Array.from({ length: meshes.shapeVertexStart.length - 1 }, (_, shape) => {
    const { positions, indices } = kernelShape(meshes, shape);
    return weld(positions, indices, { stride: 3, metresPerUnit: 1 });
  });
  meshes.productId.forEach((id, row) => {
    const [firstPart = 0, endPart = 0] = meshes.productPartStart.subarray(row, row + 2);
    const parts: Part[] = [];
    for (let part = firstPart; part < endPart; part++) {
      const shape = shapes[meshes.partShape[part] as number];
      const matrix = meshes.partMatrix.subarray(16 * part, 16 * part + 16);
      if (shape) parts.push({ shape, matrix, color: meshes.partColor.subarray(4 * part, 4 * part + 4) });
    }
    builder.add(id, meshes.productMatrix.subarray(16 * row, 16 * row + 16), parts);
  });
  return builder.finish();
}
