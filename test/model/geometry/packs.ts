import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { vec3 } from 'gl-matrix';
import { afterAll, expect } from 'vitest';
import { Mesher } from '../../../src/model/geometry/mesher.js';
import type { MeshPack } from '../../../src/model/geometry/pack.js';

/** A Mesher and a folder for its files, both gone when the test file ends. */
export function useMesher() {
  const mesher = new Mesher();
  const folder = mkdtempSync(join(tmpdir(), 'bimyard-meshes-'));
  let files = 0;
  afterAll(async () => {
    await mesher.close();
    rmSync(folder, { recursive: true });
  });
  const save = (ifc: object | string) => {
    const path = join(folder, `${files++}.ifc`);
    writeFileSync(path, String(ifc));
    return path;
  };
  return { mesher, save, mesh: (ifc: object | string) => mesher.mesh(save(ifc), new AbortController().signal) };
}

export function productIn(pack: MeshPack, id: number) {
  const row = pack.productId.indexOf(id);
  expect(row, `the row of #${id}`).not.toBe(-1);
  const [first, end] = pack.productPartStart.subarray(row, row + 2);
  const parts = Array.from({ length: end - first }, (_, at) => first + at);
  return {
    location: [...pack.productMatrix.subarray(16 * row + 12, 16 * row + 15)],
    bounds: [...pack.productBounds.subarray(6 * row, 6 * row + 6)],
    localBounds: [...pack.productLocalBounds.subarray(6 * row, 6 * row + 6)],
    shapes: parts.map((part) => pack.partShape[part]),
    colors: parts.map((part) => [...pack.partColor.subarray(4 * part, 4 * part + 4)]),
    area: parts.reduce((sum, part) => sum + areaOf(pack, part), 0),
  };
}

function areaOf(pack: MeshPack, part: number) {
  const shape = pack.partShape[part];
  const level = pack.shapeLevelStart[shape];
  const corners = [...pack.indices.subarray(pack.levelIndexStart[level], pack.levelIndexStart[level + 1])].map(
    (vertex) => {
      const position = pack.positions.subarray(3 * (pack.shapeVertexStart[shape] + vertex));
      return vec3.transformMat4([], position, pack.partMatrix.subarray(16 * part));
    },
  );
  let area = 0;
  for (let at = 0; at < corners.length; at += 3) {
    const [a, b, c] = corners.slice(at, at + 3);
    area += vec3.length(vec3.cross([], vec3.subtract([], b, a), vec3.subtract([], c, a))) / 2;
  }
  return area;
}

/** For `toEqual`: numbers that agree to so many decimals. */
export const near = (values: number[], decimals = 4) => values.map((value) => expect.closeTo(value, decimals));
