import assert from 'node:assert/strict';
import type { Session } from './service.js';

export interface Query {
  title: string;
  tool: string;
  input(round: number): object;
}

const PAGE = 200;

/** The four queries, with inputs drawn from the session's model. Each is asked once, and must have an answer. */
export async function queriesFor(session: Session): Promise<Query[]> {
  const elements = await session.elements();
  const ids = elements.map((element) => element.global_id);
  const classes = [...new Set(elements.map((element) => element.ifc_class))];
  const countOf = (name: string): number => elements.filter((element) => element.ifc_class === name).length;
  const commonest = classes.sort((a, b) => countOf(b) - countOf(a)).slice(0, 10);
  // Pages stay full, or nearly so in a model of less than a page.
  const offsets = Math.max(ids.length - PAGE, Math.ceil(ids.length / 10));

  const checked = async <Output>(query: Query, hasAnswer: (output: Output) => boolean): Promise<Query> => {
    assert(hasAnswer(await session.ask(query.tool, query.input(0))), `${query.tool} gave an empty answer.`);
    return query;
  };
  return [
    await checked<{ elements: object[] }>(
      { title: 'A page of `list_elements`', tool: 'list_elements', input: (n) => ({ offset: (n * 37) % offsets }) },
      (output) => output.elements.length > 0,
    ),
    await checked<{ results: object[] }>(
      { title: '50 `get_psets`', tool: 'get_psets', input: (n) => ({ global_ids: cycle(ids, n * 37, 50) }) },
      (output) => output.results.some((result) => 'property_sets' in result),
    ),
    await checked<{ tree: { children?: object[] } }>(
      { title: 'The tree', tool: 'get_spatial_structure', input: (n) => ({ include_element_counts: n % 8 < 7 }) },
      (output) => Boolean(output.tree.children?.length),
    ),
    await checked<{ by_storey: object }>(
      {
        title: '`get_quantities` by storey',
        tool: 'get_quantities',
        input: (n) => ({ ifc_classes: cycle(commonest, n, commonest.length), by_storey: true }),
      },
      (output) => Object.keys(output.by_storey).length > 0,
    ),
  ];
}

function cycle<Item>(items: Item[], start: number, length: number): Item[] {
  return Array.from({ length }, (_, at) => items[(start + at) % items.length] as Item);
}
