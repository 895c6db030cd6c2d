import { Type } from '@sinclair/typebox';
import { ObjectSummary } from '../../model/summary.js';
import { Choice, Defaulted } from '../../schema.js';
import type { Selection } from '../../sessions/state.js';
import { findTargets, notFound, Targets } from '../ifc/filters.js';
import { PageFacts, Paging, pageOf } from '../paging.js';
import { editTool, queryTool } from '../tool.js';
import { listObjects } from './objects.js';

const MOST_NAMES = 50;

export const getSelectedObjects = queryTool({
  name: 'get_selected_objects',
  group: 'Scene',
  description: 'Lists the selected objects.',
  input: Paging(),
  output: { objects: Type.Array(ObjectSummary), ...PageFacts },
  example: {},
  async run(input, view) {
    const { objects } = await listObjects(view);
    const [selected, page] = pageOf(
      objects.filter((object) => object.selected),
      input,
    );
    return { objects: selected.map((object) => object.summary()), ...page };
  },
});

export const selectObjects = editTool({
  name: 'select_objects',
  group: 'Scene',
  description:
    'Selects objects by name, by GlobalId or by the filters of list_elements. Operators act on the selection, and a picture can fit it. With no inputs it clears the selection.',
  input: {
    ...Targets,
    mode: Defaulted(Choice(['replace', 'add', 'remove'], 'What to do with the present selection.'), 'replace'),
  },
  output: {
    selected_count: Type.Integer(),
    selected_objects: Type.Array(Type.String()),
    selected_objects_truncated: Type.Boolean(),
  },
  example: { ifc_class: 'IfcDoor' },
  async run({ mode, names = [], global_ids, ...filters }, draft) {
    const { objects } = await listObjects(draft);
    const byName = new Map(objects.map((object) => [object.name, object]));
    const filtering = Object.values(filters).some((value) => value.trim());
    const named = names.map((name) => byName.get(name) ?? notFound('name', name));
    // A filter narrows what is listed, and only products can pass one.
    const listed = names.length
      ? { global_ids, names: named.flatMap(({ product, name }) => (product ? name : [])) }
      : { global_ids };
    const products = new Set(
      filtering || global_ids?.length ? await findTargets(draft, { ...filters, ...listed }) : [],
    );
    const chosen = new Set([
      ...(filtering ? [] : named),
      ...objects.filter(({ product }) => product && products.has(product)),
    ]);

    const selected = objects.filter((object) =>
      chosen.has(object) ? mode !== 'remove' : mode !== 'replace' && object.selected,
    );
    const params: Selection = {
      products: selected.flatMap(({ product }) => product?.id ?? []),
      names: selected.flatMap(({ product, name }) => (product ? [] : name)),
    };
    draft.step({ call: { operation: 'select', params } });
    return {
      selected_count: selected.length,
      selected_objects: selected.slice(0, MOST_NAMES).map(({ name }) => name),
      selected_objects_truncated: selected.length > MOST_NAMES,
    };
  },
});
