import { Type } from '@sinclair/typebox';
import { oncePer, remembered } from '../../memo.js';
import { KEYWORD_CLASSES } from '../../model/classes.js';
import type { ModelIndex } from '../../model/model-index.js';
import { Disagreement, Quantities, QuantitySums } from '../../model/quantities.js';
import type { ObjectRow } from '../../model/rows.js';
import { findStorey, storeyLabel, storeysOf, storeysUpwards } from '../../model/storeys.js';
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
    classes: Dictionary(
      Type.Object({
        count: Type.Integer(),
        elements_without_quantities: Type.Integer(),
        quantities: QuantitySums,
        note: Type.Optional(Type.String()),
      }),
    ),
    units: Units,
    by_storey: Type.Optional(
      Dictionary(Dictionary(Type.Object({ count: Type.Integer(), quantities: QuantitySums })), {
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

    const disagreements = new Set<Disagreement>();
    const classes = names.map((name) => {
      const rows = only ? (membersOf(index, name).get(only) ?? []) : index.ofClass(name);
      const total = quantities.sum(rows);
      for (const disagreement of total.disagreements) disagreements.add(disagreement);
      const note = index.classes.family(name).size ? undefined : `${index.facts.schema} has no class ${name}.`;
      return [
        name,
        { count: rows.length, elements_without_quantities: total.withoutAny, quantities: total.quantities, note },
      ];
    });

    const levels = by_storey ? (only ? [only] : [...storeysUpwards(index), undefined]) : [];
    const byStorey = levels.flatMap((level) => {
      const sums = names.flatMap((name) => {
        const rows = membersOf(index, name).get(level);
        return rows ? [[name, { count: rows.length, quantities: quantities.sum(rows).quantities }]] : [];
      });
      return sums.length ? [[level ? storeyLabel(index, level) : NO_STOREY, Object.fromEntries(sums)]] : [];
    });
    const nested = levels.some((level) => level && storeysOf(index, level).length);
    return {
      classes: Object.fromEntries(classes),
      units: unitsOf(index),
      by_storey: by_storey ? Object.fromEntries(byStorey) : undefined,
      note: nested
        ? 'Some storeys lie within others. Their elements count under both, so by_storey adds up to more than classes.'
        : undefined,
      ...(disagreements.size > 0 && {
        disagreements: [...disagreements].slice(0, MOST_DISAGREEMENTS),
        disagreements_total: disagreements.size,
        disagreements_truncated: disagreements.size > MOST_DISAGREEMENTS,
      }),
    };
  },
});

type Members = Map<ObjectRow | undefined, ObjectRow[]>;
const membersByClass = oncePer((_: ModelIndex) => new Map<string, Members>());

/** A class's elements by storey. Those in none are under `undefined`. */
function membersOf(index: ModelIndex, ifcClass: string): Members {
  return remembered(membersByClass(index), ifcClass, () => {
    const members: Members = new Map();
    for (const row of index.ofClass(ifcClass)) {
      const storeys = storeysOf(index, row);
      for (const storey of storeys.length ? storeys : [undefined]) remembered(members, storey, () => []).push(row);
    }
    return members;
  });
}
