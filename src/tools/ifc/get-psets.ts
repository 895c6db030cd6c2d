import { type Static, Type } from '@sinclair/typebox';
import { type Encoded, encode } from '../../encoded.js';
import { oncePer, remembered } from '../../memo.js';
import type { ModelIndex } from '../../model/model-index.js';
import { mergeByName, type PropertySets } from '../../model/property-sets.js';
import type { ObjectRow } from '../../model/rows.js';
import { Problem } from '../../problem.js';
import { Dictionary, Nullable } from '../../schema.js';
import { Texts } from '../fields.js';
import { Paging, pageOf } from '../paging.js';
import { queryTool } from '../tool.js';

const Sets = Dictionary(Dictionary(Type.Unknown()), {
  description: "Values by set and property, as the file stores them. `id` is the set's STEP id.",
});

const Result = Type.Object({
  request: Type.Object({ global_id: Type.Optional(Type.String()), name: Type.Optional(Type.String()) }),
  object: Type.Optional(
    Type.Object({ name: Type.String(), global_id: Nullable(Type.String()), ifc_class: Type.String() }),
  ),
  property_sets: Type.Optional(Sets),
  quantity_sets: Type.Optional(Sets),
  error: Type.Optional(Type.String({ description: '"not found", or which objects share the GlobalId.' })),
});
type Result = Static<typeof Result>;

export const getPsets = queryTool({
  name: 'get_psets',
  group: 'Model',
  description:
    "Gives the property sets and quantity sets of elements, by GlobalId or by name. A type's sets are inherited, and the element's own override them property by property.",
  input: {
    global_ids: Texts('GlobalIds of elements, types or the project.'),
    names: Texts('Names as list_elements gives them, such as `IfcWall/North wall`.'),
    ...Paging(100, 100),
  },
  output: {
    results: Type.Array(Result, { description: 'One for each GlobalId and then each name, in order.' }),
    targets_total: Type.Integer(),
    total: Type.Integer({ description: 'The same as targets_total.' }),
    truncated: Type.Boolean(),
    offset: Type.Integer(),
    limit: Type.Integer(),
    next_offset: Type.Optional(Type.Integer()),
  },
  example: { names: ['IfcBuildingStorey/Ground Floor', 'IfcSpace/Kitchen'] },
  async run({ global_ids = [], names = [], ...paging }, view) {
    const model = await view.model();
    const all: Result['request'][] = [
      ...global_ids.map((global_id) => ({ global_id })),
      ...names.map((name) => ({ name })),
    ];
    if (!all.length)
      throw new Problem('invalid_input', 'There is nothing to look up.', 'Give global_ids, names or both.');
    const [requests, page] = pageOf(all, paging);
    if (!requests.length) {
      throw new Problem(
        'invalid_input',
        `The offset ${page.offset} is past the last of ${all.length} targets.`,
        'Lower it.',
      );
    }
    const sets = await model.sets();
    return {
      results: requests.map((request) => lookUp(model.index, sets, request)),
      targets_total: page.total,
      ...page,
      next_offset: page.truncated ? page.offset + page.limit : undefined,
    };
  },
});

/** An object's merged sets are a row of the index, worked out when first asked for. */
const resultsOf = oncePer((_: ModelIndex) => ({
  byGlobalId: new Map<number, Encoded<Result>>(),
  byName: new Map<number, Encoded<Result>>(),
}));

function lookUp(index: ModelIndex, sets: PropertySets, request: Result['request']): Result | Encoded<Result> {
  let row: ObjectRow | undefined;
  try {
    row = request.name === undefined ? index.byGlobalId(request.global_id as string) : index.byName(request.name);
  } catch (error) {
    if (error instanceof Problem) return { request, error: `ambiguous: ${error.message} ${error.hint}` };
    throw error;
  }
  if (!row) return { request, error: 'not found' };
  const found = row;
  return remembered(resultsOf(index)[request.name === undefined ? 'byGlobalId' : 'byName'], row.id, () => {
    const own = sets.of(index, found);
    return encode<Result>({
      request,
      object: { name: index.nameOf(found), global_id: found.globalId, ifc_class: found.ifcClass },
      property_sets: mergeByName(own.filter((set) => !set.quantities)),
      quantity_sets: mergeByName(own.filter((set) => set.quantities)),
    });
  });
}
