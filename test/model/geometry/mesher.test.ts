import { describe, expect, test } from 'vitest';
import { type KernelMeshes, parseKernelMeshes } from '../../../src/model/geometry/kernel-meshes.js';
import { Mesher } from '../../../src/model/geometry/mesher.js';
import { productIn, useMesher } from './packs.js';
import { at, box, circle, extruded, mapped, placed, TinyIfc } from './tiny-ifc.js';

const { mesher, mesh, save } = useMesher();
const IDENTITY = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];

function oneBox() {
  const ifc = new TinyIfc();
  ifc.element(box(1, 1, 1));
  return ifc;
}

/** Takes web-ifc many seconds. */
function sieve() {
  const ifc = new TinyIfc();
  const plate = ifc.element(box(200, 200, 1));
  for (let hole = 0; hole < 2500; hole++) {
    ifc.opening(plate, extruded(circle(0.3), 3, at((hole % 50) / 2, Math.floor(hole / 50) / 2, -1)));
  }
  return ifc;
}

function kernelMeshes(positions: number[], indices: number[]): KernelMeshes {
  return {
    productId: Uint32Array.of(7),
    productMatrix: Float64Array.from(IDENTITY),
    productPartStart: Uint32Array.of(0, 1),
    partShape: Uint32Array.of(0),
    partMatrix: Float64Array.from(IDENTITY),
    partColor: Float32Array.of(1, 0, 0, 1),
    shapeVertexStart: Uint32Array.of(0, positions.length / 3),
    shapeIndexStart: Uint32Array.of(0, indices.length),
    positions: Float64Array.from(positions),
    indices: Uint32Array.from(indices),
    failed: [],
  };
}

/** Upright round bars in one shape, 1 cm thick, 1 m tall and half a metre apart. */
function railing(bars: number, rings: number) {
  const sides = 16;
  const positions = [];
  const indices = [];
  for (let vertex = 0; vertex < bars * rings * sides; vertex++) {
    const [side, ring] = [vertex % sides, Math.floor(vertex / sides) % rings];
    const [x, angle] = [Math.floor(vertex / sides / rings) / 2, (2 * Math.PI * side) / sides];
    positions.push(x + 0.005 * Math.cos(angle), 0.005 * Math.sin(angle), ring / (rings - 1));
    const next = vertex - side + ((side + 1) % sides);
    if (ring > 0) indices.push(vertex, next - sides, next, vertex, vertex - sides, next - sides);
  }
  return kernelMeshes(positions, indices);
}

describe('shapes', () => {
  test('are welded, and stored once whether they are mapped or merely equal', async () => {
    const ifc = new TinyIfc();
    const map = ifc.map(box(1, 2, 3));
    const ids = [mapped(map), mapped(map, 2), box(1, 2, 3)].map((item, x) => ifc.element(item, placed(x, 0, 0)));
    const { pack } = await mesh(ifc);

    expect(ids.map((id) => productIn(pack, id).shapes)).toEqual([[0], [0], [0]]);
    expect(productIn(pack, ids[1]).area).toBeCloseTo(88);
    expect([pack.positions.length / 3, pack.indices.length / 3]).toEqual([8, 12]);
    expect([...pack.levelError]).toEqual([0]);
  });

  test.for([
    ['in the calling thread', 4],
    ['in a worker', 60],
  ] as const)('that are heavy get coarser levels in which no thin bar vanishes, %s', async ([, bars]) => {
    const pack = await mesher.pack(railing(bars, 20));
    const coarsest = pack.indices.subarray(pack.levelIndexStart.at(-2));
    expect(coarsest.length).toBeLessThan(pack.levelIndexStart[1] / 5);
    expect(pack.levelError.at(-1)).toBeGreaterThan(0);
    expect(pack.levelError.at(-1)).toBeLessThanOrEqual(0.12);

    const drawn = { ...pack, shapeLevelStart: Uint32Array.of(pack.levelError.length - 1) };
    expect(productIn(drawn, 7).area).toBeGreaterThan(0.69 * productIn(pack, 7).area);
    expect(new Set([...coarsest].map((vertex) => Math.round(4 * pack.positions[3 * vertex]))).size).toBe(bars);
  });
});

describe('the mesher', () => {
  test('gives an empty pack for a model without products', async () => {
    const { pack, forKernel } = await mesh(new TinyIfc());
    expect([pack.productId.length, [...pack.productPartStart], forKernel]).toEqual([0, [0], []]);
  });

  test('serves more callers than it has threads', async () => {
    const results = await Promise.all(Array.from({ length: 5 }, () => mesh(oneBox())));
    expect(results.map(({ pack }) => pack.indices.length)).toEqual([36, 36, 36, 36, 36]);
  });

  test.for([
    ['is not IFC', () => save('a shopping list')],
    ['has an unknown schema', () => save(new TinyIfc(undefined, 'IFC9'))],
    ['is missing', () => `${save('')}.gone`],
  ] as const)('rejects a file that %s, and carries on', async ([, path]) => {
    await expect(mesher.mesh(path(), new AbortController().signal)).rejects.toThrow();
    expect((await mesh(oneBox())).pack.indices.length).toBe(36);
  });

  test('frees its threads when their callers give up', async () => {
    const [path, signal] = [save(sieve()), AbortSignal.timeout(500)];
    await Promise.all([1, 2].map(() => expect(mesher.mesh(path, signal)).rejects.toThrow(/abort/i)));
    expect((await mesh(oneBox())).pack.indices.length).toBe(36);
  });

  test('rejects running and later work once it is closed', async () => {
    const closing = new Mesher();
    const { signal } = new AbortController();
    const running = expect(closing.mesh(save(sieve()), signal)).rejects.toThrow();
    await closing.close();
    await running;
    await expect(closing.mesh(save(oneBox()), signal)).rejects.toThrow('closed');
  });
});

describe("the kernel's reply", () => {
  const triangle = kernelMeshes([0, 0, 0, 1, 0, 0, 0, 1, 0], [0, 1, 2]);

  test('passes when it is whole', () => {
    expect(parseKernelMeshes({ ...triangle, extra: 1 })).toEqual(triangle);
  });

  test.for<[string, unknown]>([
    ['productId', [7]],
    ['productMatrix', new Float64Array(15)],
    ['productPartStart', Uint32Array.of(1, 1)],
    ['partShape', Uint32Array.of(1)],
    ['partMatrix', new Float64Array(16).fill(Infinity)],
    ['partColor', Float32Array.of(2, 0, 0, 1)],
    ['shapeVertexStart', Uint32Array.of(0, 3, 2)],
    ['positions', new Float64Array(9).fill(Number.NaN)],
    ['positions', new Float64Array(9).fill(1e300)],
    ['indices', Uint32Array.of(0, 1, 3)],
    ['failed', [8]],
  ])('is refused for a bad %s', ([name, value]) => {
    expect(() => parseKernelMeshes({ ...triangle, [name]: value })).toThrow(name);
  });

  test('is refused when it is not an object', () => {
    expect(() => parseKernelMeshes(null)).toThrow('not an object');
  });
});
