import { type Static, Type } from '@sinclair/typebox';
import { TransformSpec } from '../../authoring/edit-schemas.js';
import { CreateElementsInput } from '../../authoring/schemas.js';
import { findStorey } from '../../model/storeys.js';
import { Nullable, Numbers } from '../../schema.js';
import { findTargets, Targets } from '../ifc/filters.js';
import { editTool } from '../tool.js';
import { ChangeList, listChanges, MaxChanges } from './changes.js';

const Element = {
  id: Type.Integer(),
  ifc_class: Type.String(),
  global_id: Nullable(Type.String()),
  name: Nullable(Type.String()),
};
const Created = Type.Object({ ...Element, ref: Type.Optional(Nullable(Type.String())) });
const Moved = Type.Object({ ...Element, old_location: Numbers(3, 'Metres.'), new_location: Numbers(3, 'Metres.') });
const Deleted = Type.Object(Element);
const matched = Type.Integer({ description: 'How many elements the call was for. Their dependants come on top.' });

export const createElements = editTool({
  name: 'create_elements',
  group: 'Editing',
  description:
    "Creates storeys, spaces, walls, slabs, roofs, columns, beams, and doors and windows with their openings. Lengths are metres, whatever the file's unit. Later elements can refer to earlier ones by `ref`.",
  input: CreateElementsInput.properties,
  output: { created: Type.Array(Created, { description: 'One for each element given, in order.' }) },
  example: {
    elements: [
      {
        kind: 'wall',
        ref: 'garden',
        name: 'Garden wall',
        storey: 'Ground Floor',
        start: [-4, 0],
        end: [-4, 6],
        height: 2.4,
      },
      { kind: 'door', name: 'Garden gate', wall: 'garden' },
    ],
  },
  async run({ elements }, draft) {
    const { index } = await draft.model();
    // The index knows an ambiguous GlobalId, and the spellings of a storey that every other tool takes.
    const own = new Set<string | undefined>([undefined]);
    const resolved = elements.map((element) => {
      const { storey, wall, kind, name, ref } = element;
      const level = storey === undefined || own.has(storey) ? storey : findStorey(index, storey).id;
      const host =
        wall === undefined || own.has(wall) ? wall : ((index.byGlobalId(wall) ?? index.byName(wall))?.id ?? wall);
      own.add(ref).add(kind === 'storey' ? name : undefined);
      return { ...element, storey: level, wall: host };
    });
    return { created: (await draft.editModel('create_elements', { elements: resolved })) as Static<typeof Created>[] };
  },
});

export const transformElements = editTool({
  name: 'transform_elements',
  group: 'Editing',
  description:
    "Moves and turns elements, chosen by GlobalId or by filters. A wall's openings, doors and windows go with it, as do a whole's parts, and a door takes its opening along.",
  input: { ...Targets, ...TransformSpec.properties, max_changes: MaxChanges },
  output: { matched, ...ChangeList(Moved) },
  example: { name_contains: 'IfcColumn/', translate: [0, -0.1, 0], dry_run: true },
  async run({ translate, rotate, pivot, max_changes, ...targets }, draft) {
    const ids = (await findTargets(draft, targets)).map(({ id }) => id);
    const moved = await draft.editModel('transform_elements', { ids, spec: { translate, rotate, pivot } });
    return { matched: ids.length, ...listChanges<Static<typeof Moved>>(moved, max_changes) };
  },
});

export const deleteElements = editTool({
  name: 'delete_elements',
  group: 'Editing',
  description:
    "Deletes elements, chosen by GlobalId or by filters, with their dependants: a wall's openings, doors and windows, a door's opening, a whole's parts, a storey's contents. dry_run shows what would go.",
  input: { ...Targets, max_changes: MaxChanges },
  output: { matched, ...ChangeList(Deleted) },
  example: { ifc_class: 'IfcRoof', dry_run: true },
  async run({ max_changes, ...targets }, draft) {
    const ids = (await findTargets(draft, targets)).map(({ id }) => id);
    return {
      matched: ids.length,
      ...listChanges<Static<typeof Deleted>>(await draft.editModel('delete_elements', { ids }), max_changes),
    };
  },
});
