import { Type } from '@sinclair/typebox';
import { tally } from '../../count.js';
import { KEYWORD_CLASSES } from '../../model/classes.js';
import { ObjectSummary } from '../../model/summary.js';
import { Problem } from '../../problem.js';
import { Dictionary, Numbers } from '../../schema.js';
import { OptionalText } from '../fields.js';
import { Paging, pageOf } from '../paging.js';
import { queryTool } from '../tool.js';
import { type Listed, type Listing, listObjects } from './objects.js';

const QUERIES = ['all', 'selected', ...Object.keys(KEYWORD_CLASSES), 'by_class', 'by_name', 'by_global_id'];
const MOST_SELECTED_NAMES = 50;

interface Query {
  query: string;
  ifc_class?: string;
  name?: string;
  global_id?: string;
}

export const getSceneInfo = queryTool({
  name: 'get_scene_info',
  group: 'Scene',
  description:
    "Summarises the scene: counts, selection and collections. With a query it also lists objects, the model's and Blender's own alike.",
  input: {
    query: OptionalText(`One of ${QUERIES.join(', ')}.`),
    ifc_class: OptionalText('For by_class. Subtypes are included.'),
    name: OptionalText('For by_name: the exact name in the scene.'),
    global_id: OptionalText('For by_global_id.'),
    ...Paging(),
  },
  output: {
    scene_name: Type.String(),
    object_count: Type.Integer(),
    selected_count: Type.Integer(),
    selected_objects: Type.Array(Type.String()),
    selected_objects_truncated: Type.Boolean(),
    collections: Type.Array(Type.String()),
    object_type_counts: Dictionary(Type.Integer()),
    ifc_available: Type.Boolean({ description: 'Whether an IFC model is open.' }),
    blender_version: Type.String(),
    scene_origin: Numbers(
      3,
      "The point of the model at Blender's origin. It is not 0 only for a model that lies far out.",
    ),
    objects: Type.Optional(Type.Array(ObjectSummary)),
    objects_total: Type.Optional(Type.Integer()),
    objects_truncated: Type.Optional(Type.Boolean()),
    objects_offset: Type.Optional(Type.Integer()),
    objects_limit: Type.Optional(Type.Integer()),
  },
  example: { query: 'doors' },
  async run(input, view, { services }) {
    const listing = await listObjects(view);
    const { objects, table } = listing;
    const selected = objects.filter((object) => object.selected);
    const summary = {
      scene_name: table.name,
      object_count: objects.length,
      selected_count: selected.length,
      selected_objects: selected.slice(0, MOST_SELECTED_NAMES).map(({ name }) => name),
      selected_objects_truncated: selected.length > MOST_SELECTED_NAMES,
      collections: table.collections,
      object_type_counts: tally(objects, ({ type }) => type),
      ifc_available: listing.index !== undefined,
      blender_version: services.greeting.blender,
      scene_origin: [...listing.origin],
    };
    if (input.query === undefined) return summary;
    const [found, page] = pageOf(objects.filter(matcher(listing, { ...input, query: input.query })), input);
    return {
      ...summary,
      objects: found.map((object) => object.summary()),
      objects_total: page.total,
      objects_truncated: page.truncated,
      objects_offset: page.offset,
      objects_limit: page.limit,
    };
  },
});

function matcher({ index }: Listing, input: Query): (object: Listed) => boolean {
  const query = input.query.trim().toLowerCase();
  if (!QUERIES.includes(query)) {
    throw new Problem('invalid_input', `There is no query "${input.query}".`, `Use one of ${QUERIES.join(', ')}.`);
  }
  const argument = (field: Exclude<keyof Query, 'query'>): string => {
    if (input[field] !== undefined) return input[field];
    throw new Problem('invalid_input', `The query ${query} needs "${field}".`, `Add ${field}.`);
  };
  if (query === 'all' || query === 'selected') return (object) => query === 'all' || object.selected;
  if (query === 'by_name') {
    const name = argument('name');
    return (object) => object.name === name;
  }
  if (query === 'by_global_id') {
    const globalId = argument('global_id');
    const product = index?.byGlobalId(globalId);
    return (object) => product !== undefined && object.product === product;
  }
  const typed = query === 'by_class' ? argument('ifc_class') : KEYWORD_CLASSES[query as keyof typeof KEYWORD_CLASSES];
  const ifcClass = index?.classes.resolve(typed) ?? typed.trim();
  return ({ product, ifcClass: own }) =>
    product && index ? index.isA(product, ifcClass) : own?.toLowerCase() === ifcClass.toLowerCase();
}
