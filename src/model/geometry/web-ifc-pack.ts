import { mat4 } from 'gl-matrix';
import { IFCPRODUCT } from 'web-ifc';
import { Bodies } from './bodies.js';
import { cuttersByProduct } from './cutters.js';
import { MeshReader } from './mesh-reader.js';
import type { MeshPack } from './pack.js';
import { PackBuilder } from './pack-builder.js';
import { unitInSi } from './project-unit.js';
import { restate } from './restate.js';
import { Routing } from './routing.js';
import type { StepReader } from './step-reader.js';
import { hasSquareAxes } from './suspicion.js';

export interface MeshedFile {
  /** A row for every product. Those in `forKernel` have no parts. */
  pack: MeshPack;
  /** Products whose body or placement IfcOpenShell's kernel must work out instead. */
  forKernel: number[];
}

export function packWithWebIfc(reader: StepReader): MeshedFile {
  restate(reader);
  const unit = unitInSi(reader, 'LENGTHUNIT');
  const products = reader.ofType(IFCPRODUCT).sort((a, b) => a.id - b.id);
  const bodies = new Bodies(reader);
  const routing = new Routing(reader, unit);
  const cutters = cuttersByProduct(reader);
  const meshes = new MeshReader(reader, unit);

  const placements = new Map<number, number[]>();
  const withBody: number[] = [];
  const unsound = new Set<number>();
  for (const product of products) {
    const placement = routing.isSoundPlacement(product) && meshes.placementOf(product);
    if (placement && hasSquareAxes(placement)) placements.set(product.id, placement);
    const body = bodies.of(product);
    if (body) withBody.push(product.id);
    if (!placements.has(product.id) || (body && !routing.isSoundBody(body))) unsound.add(product.id);
  }

  const forKernel = new Set(unsound);
  for (const id of withBody) if ([...(cutters.get(id) ?? [])].some((cutter) => unsound.has(cutter))) forKernel.add(id);
  const toMesh = withBody.filter((id) => !forKernel.has(id));
  const parts = meshes.partsOf(toMesh, (id) => cutters.has(id));
  for (const id of toMesh) if (!parts.has(id)) forKernel.add(id);

  const builder = new PackBuilder();
  for (const { id } of products) {
    builder.add(id, placements.get(id) ?? (mat4.identity([]) as number[]), parts.get(id) ?? []);
  }
  return { pack: builder.finish(), forKernel: [...forKernel] };
}
