import { IFCPROJECT, IFCSIUNIT } from 'web-ifc';
import type { Entity, StepReader } from './step-reader.js';

const PREFIX_EXPONENTS: Record<string, number> = {
  EXA: 18,
  PETA: 15,
  TERA: 12,
  GIGA: 9,
  MEGA: 6,
  KILO: 3,
  HECTO: 2,
  DECA: 1,
  DECI: -1,
  CENTI: -2,
  MILLI: -3,
  MICRO: -6,
  NANO: -9,
  PICO: -12,
  FEMTO: -15,
  ATTO: -18,
};
const DEEPEST_CONVERSION = 8;

/** The project's first length unit, in metres. web-ifc's own reading takes a factor without a type for 1. */
export function metresPerUnit(reader: StepReader): number {
  const assignment = reader.get(reader.ofType(IFCPROJECT)[0]?.reference(8));
  const units = reader.getAll(assignment?.references(0) ?? []);
  let unit = units.find(isLengthUnit);
  let metres = 1;
  for (let depth = 0; unit && unit.type !== IFCSIUNIT && depth < DEEPEST_CONVERSION; depth++) {
    const conversion = reader.get(unit.reference(3));
    metres *= Number(conversion?.text(0));
    unit = reader.get(conversion?.reference(1));
  }
  metres *= 10 ** (PREFIX_EXPONENTS[unit?.text(-2) ?? ''] ?? 0);
  return metres > 0 && Number.isFinite(metres) ? metres : 1;
}

/** The unit type comes second, or first where the dimensions are derived. */
function isLengthUnit(unit: Entity): boolean {
  return unit.text(0) === 'LENGTHUNIT' || unit.text(1) === 'LENGTHUNIT';
}
