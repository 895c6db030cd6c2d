import * as Ifc from 'web-ifc';
import { type Entity, real, referenceTo, type StepReader } from './step-reader.js';

/** Puts what web-ifc misreads into plainer words, in its own copy of the model, which is quicker than the kernel. */
export function restate(reader: StepReader): void {
  for (const placement of reader.ofType(Ifc.IFCLINEARPLACEMENT)) restateLinearPlacement(reader, placement);
  for (const operator of reader.ofType(Ifc.IFCCARTESIANTRANSFORMATIONOPERATOR3DNONUNIFORM)) {
    restateScales(reader, operator);
  }
}

/** web-ifc follows an alignment only roughly, turns the stated axes by its tangent, and ignores the parent. */
function restateLinearPlacement(reader: StepReader, placement: Entity): void {
  const position = placement.reference(2) ?? startOfCurve(reader, reader.get(placement.reference(1)));
  if (position === undefined) return;
  // A line cannot change its class, so it passes on to a local placement.
  const local = reader.write(Ifc.IFCLOCALPLACEMENT, [placement.reference(0), position].map(referenceTo));
  reader.write(placement.type, [undefined, local, undefined].map(referenceTo), placement.id);
}

/** At the very start of the curve, with both axes stated, there is nothing to follow. Rails are placed so. */
function startOfCurve(reader: StepReader, linear: Entity | undefined): number | undefined {
  const distance = reader.get(linear?.reference(0));
  if (!linear || distance?.type !== Ifc.IFCPOINTBYDISTANCEEXPRESSION) return undefined;
  const axes = [linear.reference(1), linear.reference(2)];
  if (axes.includes(undefined) || [0, 1, 2, 3].some((position) => distance.number(position))) return undefined;
  const start = reader.api.GetWorldTransformMatrix(reader.modelId, linear.id).slice(12, 15);
  const point = reader.write(Ifc.IFCCARTESIANPOINT, [start.map(real)]);
  return reader.write(Ifc.IFCAXIS2PLACEMENT3D, [point, ...axes].map(referenceTo));
}

/** A second or third scale that is left out equals the first. web-ifc takes it for 1. */
function restateScales(reader: StepReader, operator: Entity): void {
  const first = operator.number(3);
  if (!first || (operator.number(5) && operator.number(6))) return;
  const attributes = [...operator.attributes];
  for (const position of [3, 5, 6]) attributes[position] = real(operator.number(position) || first);
  reader.write(operator.type, attributes, operator.id);
}
