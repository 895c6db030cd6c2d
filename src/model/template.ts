import { Problem } from '../problem.js';
import type { ModelGeometry } from './geometry/model-geometry.js';
import type { ModelIndex } from './model-index.js';
import type { PropertySets } from './property-sets.js';
import type { ObjectRow } from './rows.js';
import { storeysOf } from './storeys.js';

export const TEMPLATE_HELP =
  'Text may hold {Name} or another attribute, {Pset_WallCommon.FireRating}, a bare property or quantity such as {Height}, ' +
  '{storey}, {type}, {class}, {GlobalId}, {n} (its place among the elements), and {size.x}, {size.y} or {size.z} (measured, in metres). ' +
  '{Height:2} rounds to 2 decimals, {Tag|none} gives a default, and {{ and }} are plain braces.';

export interface Source {
  index: ModelIndex;
  sets: PropertySets;
  geometry: ModelGeometry;
  row: ObjectRow;
  position: number;
}

const PLACEHOLDER = /\{\{|\}\}|\{([\p{L}_][^{}|]*?)(?::(\d))?(?:\|([^{}]*))?\}/gu;

/** Fills in an element's own values. Text that is one placeholder alone keeps that value's type, so a number stays one. */
export function fillTemplate(template: string, source: Source): string | number | boolean {
  let whole: number | boolean | undefined;
  const text = template.replace(PLACEHOLDER, (match: string, name?: string, decimals?: string, fallback?: string) => {
    if (name === undefined) return match.slice(1);
    const value = lookUp(name.trim(), source);
    if (typeof value === 'number' && decimals !== undefined) return value.toFixed(Number(decimals));
    if (match === template && (typeof value === 'number' || typeof value === 'boolean')) whole = value;
    // Exporters store 2.6999999999999997 for 2.7.
    if (value !== undefined && value !== null)
      return String(typeof value === 'number' ? Number(value.toPrecision(12)) : value);
    if (fallback !== undefined) return fallback;
    throw new Problem(
      'invalid_input',
      `"${source.index.nameOf(source.row)}" has no value for {${name}}.`,
      `Narrow the filters, give a default as in {${name}|none}, or write {{ and }} for plain braces. get_psets shows what it has.`,
    );
  });
  return whole ?? text;
}

const BUILT_IN: Record<string, (source: Source) => unknown> = {
  Name: ({ row }) => row.name,
  GlobalId: ({ row }) => row.globalId,
  class: ({ row }) => row.ifcClass,
  storey: ({ index, row }) => storeysOf(index, row)[0]?.name,
  type: ({ index, row }) => index.relatingObject(row.id, 'type')?.name,
  n: ({ position }) => position + 1,
  'size.x': (source) => sizeAlong(0, source),
  'size.y': (source) => sizeAlong(1, source),
  'size.z': (source) => sizeAlong(2, source),
};

function sizeAlong(axis: number, { geometry, row }: Source): number | undefined {
  const placed = geometry.get(row.id);
  if (!placed?.hasBody) return undefined;
  return Math.round(1e4 * ((placed.localBounds[axis + 3] as number) - (placed.localBounds[axis] as number))) / 1e4;
}

export function lookUp(name: string, source: Source): unknown {
  const { index, sets, row } = source;
  if (Object.hasOwn(BUILT_IN, name)) return BUILT_IN[name]?.(source);
  if (Object.hasOwn(row.attributes, name)) return row.attributes[name];
  // A later set of one name overrides an earlier one. Names of sets and of properties may hold dots themselves.
  const found = new Map<string, unknown>();
  const all = sets.of(index, row);
  const qualifying = all.filter((set) => name.startsWith(`${set.name}.`));
  for (const set of qualifying.length ? qualifying : all) {
    const [values, key] = [set.values.toJSON(), qualifying.length ? name.slice(set.name.length + 1) : name];
    if (Object.hasOwn(values, key)) found.set(set.name, values[key]);
  }
  if (new Set([...found.values()].map((value) => JSON.stringify(value))).size > 1) {
    const choices = [...found.keys()].map((set) => `{${set}.${name}}`).join(' or ');
    throw new Problem('ambiguous', `"${index.nameOf(row)}" has different values for {${name}}.`, `Write ${choices}.`);
  }
  const [value] = found.values();
  return typeof value === 'object' && value !== null ? (Array.isArray(value) ? value.join(', ') : undefined) : value;
}
