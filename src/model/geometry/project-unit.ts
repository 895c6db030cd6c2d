import { IFCPROJECT, IFCSIUNIT } from 'web-ifc';
import type { StepReader } from './step-reader.js';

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

/** The project's first unit of a type, in metres or radians. web-ifc takes a factor without a type for 1. */
export function unitInSi(reader: StepReader, unitType: 'LENGTHUNIT' | 'PLANEANGLEUNIT'): number {
  const assignment = reader.get(reader.ofType(IFCPROJECT)[0]?.reference(8));
  const units = reader.getAll(assignment?.references(0) ?? []);
  // The type comes second, or first where the dimensions are derived.
  let unit = units.find((candidate) => [candidate.text(0), candidate.text(1)].includes(unitType));
  let factor = 1;
  for (let depth = 0; unit && unit.type !== IFCSIUNIT && depth < DEEPEST_CONVERSION; depth++) {
    const conversion = reader.get(unit.reference(3));
    factor *= conversion?.number(0) ?? 1;
    unit = reader.get(conversion?.reference(1));
  }
  factor *= 10 ** (PREFIX_EXPONENTS[unit?.text(-2) ?? ''] ?? 0);
  return factor > 0 && Number.isFinite(factor) ? factor : 1;
}
