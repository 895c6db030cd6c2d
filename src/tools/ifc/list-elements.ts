import { Type } from '@sinclair/typebox';
import { ObjectSummary, summarise, summariseWithBounds } from '../../model/summary.js';
import { Defaulted } from '../../schema.js';
import { PageFacts, Paging, pageOf } from '../paging.js';
import { queryTool } from '../tool.js';
import { Filters, filterElements } from './filters.js';

export const listElements = queryTool({
  name: 'list_elements',
  group: 'Model',
  description:
    'Lists the products of the IFC model, with name, class, GlobalId, location and size. All the filters given must match. A type class such as IfcWallType lists the types.',
  input: {
    ...Filters,
    include_bounds: Defaulted(Type.Boolean({ description: "Add each element's box along the model's axes." }), false),
    ...Paging(),
  },
  output: { elements: Type.Array(ObjectSummary), ...PageFacts },
  example: { ifc_class: 'IfcWall', limit: 5 },
  async run(input, view) {
    if (!view.state.model && input.storey === undefined && input.selector === undefined) {
      return { elements: [], ...pageOf([], input)[1] };
    }
    const model = await view.model();
    const [rows, page] = pageOf(await filterElements(view, input), input);
    const geometry = await model.geometry();
    const describe = input.include_bounds ? summariseWithBounds : summarise;
    return { elements: rows.map((row) => describe(model.index, geometry, row)), ...page };
  },
});
