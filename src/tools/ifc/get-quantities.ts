import { Type } from '@sinclair/typebox';
import { encode } from '../../encoded.js';
import { oncePer, remembered } from '../../memo.js';
import { ClassSums, ClassTotal, StoreyTotal } from '../../model/class-sums.js';
import { KEYWORD_CLASSES } from '../../model/classes.js';
import type { ModelIndex } from '../../model/model-index.js';
import { Disagreement, Quantities } from '../../model/quantities.js';
import { findStorey, storeyLabel, storeysUpwards } from '../../model/storeys.js';
import { Defaulted, Dictionary } from '../../schema.js';
import { Texts } from '../fields.js';
import { queryTool } from '../tool.js';
import { StoreyFilter } from './filters.js';
import { Units, unitsOf } from './get-ifc-project-info.js';

const USUAL_CLASSES = [...Object.values(KEYWORD_CLASSES), 'IfcCovering'];
const NO_STOREY = '(no storey)';
const MOST_DISAGREEMENTS = 20;

export const getQuantities = queryTool({
  name: 'get_quantities',
  group: 'Model',
  description:
    'Sums the quantities stored in the model, by class and optionally by storey. Each counts once per element, from the standard base set first. Classes are independent, so a whole and its parts both count.',
  input: {
    ifc_classes: Texts(`Classes, with their subtypes. Default: ${USUAL_CLASSES.join(', ')}.`, 200),
    by_storey: Defaulted(Type.Boolean({ description: 'Add the sums of each storey.' }), false),
    storey: StoreyFilter,
  },
  output: {
    classes: Dictionary(ClassTotal),
    units: Units,
    by_storey: Type.Optional(
      Dictionary(Dictionary(StoreyTotal), {
        description: `By storey, then class. Storeys that share a name are keyed "Name (GlobalId)", and the rest "${NO_STOREY}".`,
      }),
    ),
    disagreements: Type.Optional(Type.Array(Disagreement, { description: 'Where two sets of one element differ.' })),
    disagreements_total: Type.Optional(Type.Integer()),
    disagreements_truncated: Type.Optional(Type.Boolean()),
    note: Type.Optional(Type.String()),
  },
  example: { ifc_classes: ['IfcWall'], by_storey: true },
  async run({ ifc_classes, by_storey, storey }, view) {
    const model = await view.model();
    const { index } = model;
    const names = [
      ...new Set(ifc_classes?.length ? ifc_classes.map((name) => index.classes.resolve(name)) : USUAL_CLASSES),
    ];
    const only = storey === undefined ? undefined : findStorey(index, storey);
    const quantities = Quantities.of(index, await model.sets());

    const sumsOf = (name: string): ClassSums =>
      remembered(sumsByClass(index), name, () => new ClassSums(index, quantities, name));
    const totals = names.map((name) => [name, sumsOf(name).within(only ?? 'all')] as const);
    const disagreements = new Set(totals.flatMap(([, sums]) => sums.disagreements));

    const levels = by_storey ? (only ? [only] : [...storeysUpwards(index), undefined]) : [];
    const byStorey = levels.flatMap((level) => {
      const present = names.filter((name) => sumsOf(name).members.has(level));
      const sums = present.map((name) => [name, sumsOf(name).within(level).brief]);
      return sums.length ? [[level ? storeyLabel(index, level) : NO_STOREY, encode(Object.fromEntries(sums))]] : [];
    });
    const overlaps = by_storey && !only && names.some((name) => sumsOf(name).overlaps);
    return {
      classes: encode<Record<string, ClassTotal>>(Object.fromEntries(totals.map(([name, { full }]) => [name, full]))),
      units: unitsOf(index),
      by_storey: by_storey
        ? encode<Record<string, Record<string, StoreyTotal>>>(Object.fromEntries(byStorey))
        : undefined,
      note: overlaps
        ? 'Some elements are in several storeys, as where one storey lies within another, so by_storey adds up to more than classes.'
        : undefined,
      ...(disagreements.size > 0 && {
        disagreements: [...disagreements].slice(0, MOST_DISAGREEMENTS),
        disagreements_total: disagreements.size,
        disagreements_truncated: disagreements.size > MOST_DISAGREEMENTS,
      }),
    };
  },
});

const sumsByClass = oncePer((_: ModelIndex) => new Map<string, ClassSums>());
