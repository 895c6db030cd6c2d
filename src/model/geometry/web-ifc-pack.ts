import { mat4 } from 'gl-matrix';
import { type FlatMesh, GEOM_TRIANGLES, IFCPRODUCT, type PlacedGeometry } from 'web-ifc';
import { Bodies } from './bodies.js';
import { metresPerUnit } from './length-unit.js';
import type { MeshPack } from './pack.js';
import { PackBuilder, type Part } from './pack-builder.js';
import { Routing } from './routing.js';
import { type Shape, weld } from './shape.js';
import { type Entity, release, type StepReader } from './step-reader.js';

export interface MeshedFile {
  /** A row for every product. Those in `forKernel` have no parts. */
  pack: MeshPack;
  /** Products whose body or placement IfcOpenShell's kernel must work out instead. */
  forKernel: number[];
}

const Y_UP_TO_Z_UP = [1, 0, 0, 0, 0, 0, 1, 0, 0, -1, 0, 0, 0, 0, 0, 1];
const NO_COLOR = [NaN, NaN, NaN, NaN];
/** A position and a normal. */
const VERTEX_STRIDE = 6;

export function packWithWebIfc(reader: StepReader): MeshedFile {
  const products = reader.ofType(IFCPRODUCT).sort((a, b) => a.id - b.id);
  const bodies = new Bodies(reader);
  const routing = new Routing(reader);
  const forKernel = new Set<number>();
  const toMesh: number[] = [];
  for (const product of products) {
    const body = bodies.of(product);
    if (routing.needsKernel(product, body)) forKernel.add(product.id);
    else if (body) toMesh.push(product.id);
  }

  const meshes = new MeshReader(reader);
  const parts = meshes.partsOf(toMesh);
  for (const id of toMesh) if (!parts.get(id)?.length) forKernel.add(id);

  const builder = new PackBuilder();
  for (const product of products) {
    if (forKernel.has(product.id)) builder.add(product.id, mat4.identity([]) as number[], []);
    else builder.add(product.id, meshes.placementOf(product), parts.get(product.id) ?? []);
  }
  return { pack: builder.finish(), forKernel: [...forKernel] };
}

/** Reads web-ifc's meshes and placements, in metres and with Z up. */
class MeshReader {
  private readonly shapes = new Map<number, Shape | undefined>();
  private readonly metresPerUnit: number;

  constructor(private readonly reader: StepReader) {
    this.metresPerUnit = metresPerUnit(reader);
  }

  placementOf(product: Entity): number[] {
    const id = product.reference(5);
    if (id === undefined) return mat4.identity([]) as number[];
    return this.inMetres(this.reader.api.GetWorldTransformMatrix(this.reader.modelId, id));
  }

  partsOf(ids: number[]): Map<number, Part[]> {
    const parts = new Map<number, Part[]>();
    const read = (mesh: FlatMesh): void => void parts.set(mesh.expressID, this.partsIn(mesh));
    this.reader.api.StreamMeshes(this.reader.modelId, ids, read, false);
    return parts;
  }

  private partsIn({ geometries }: FlatMesh): Part[] {
    const parts: Part[] = [];
    for (let at = 0, count = geometries.size(); at < count; at++) {
      const placed = geometries.get(at);
      const shape = placed.geomType === GEOM_TRIANGLES ? this.shapeOf(placed.geometryExpressID) : undefined;
      if (!shape) continue;
      const matrix = this.inMetres(mat4.multiply([], Y_UP_TO_Z_UP, placed.flatTransformation) as number[]);
      parts.push({ shape, matrix, color: colorOf(placed) });
    }
    release(geometries);
    return parts;
  }

  private shapeOf(id: number): Shape | undefined {
    if (this.shapes.has(id)) return this.shapes.get(id);
    const { api, modelId } = this.reader;
    const geometry = api.GetGeometry(modelId, id);
    const vertices = api.GetVertexArray(geometry.GetVertexData(), geometry.GetVertexDataSize());
    const indices = api.GetIndexArray(geometry.GetIndexData(), geometry.GetIndexDataSize());
    geometry.delete();
    const shape = weld(vertices, indices, { stride: VERTEX_STRIDE, metresPerUnit: this.metresPerUnit });
    this.shapes.set(id, shape);
    return shape;
  }

  private inMetres(matrix: number[]): number[] {
    for (const at of [12, 13, 14]) matrix[at] = (matrix[at] as number) * this.metresPerUnit;
    return matrix;
  }
}

function colorOf({ hasColor, color }: PlacedGeometry): number[] {
  return hasColor ? [color.x, color.y, color.z, color.w].map((value) => Math.min(Math.max(value, 0), 1)) : NO_COLOR;
}
