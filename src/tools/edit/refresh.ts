import { type Static, Type } from '@sinclair/typebox';
import type { ObjectRow } from '../../model/rows.js';
import { Nullable } from '../../schema.js';
import type { Draft } from '../../sessions/draft.js';
import { Text } from '../fields.js';
import { editTool } from '../tool.js';

const NOTE = 'The scene follows the model by itself, so this is needed only to discard changes made in Blender.';

const GlobalIds = { global_ids: Type.Array(Text('A GlobalId.'), { minItems: 1, maxItems: 200 }) };
const Result = Type.Object({
  global_id: Type.String(),
  object: Type.Optional(Type.String()),
  renamed: Type.Optional(Type.Boolean()),
  placement_synced: Type.Optional(Type.Boolean()),
  representation_error: Type.Optional(Type.String()),
  error: Type.Optional(Type.String()),
});
type Result = Static<typeof Result>;
const Refreshed = { refreshed: Type.Integer(), results: Type.Array(Result), note: Type.String() };

// The sample building's GlobalIds are new each time that it is made, so an example can only show the answer for an unknown one.
const example = { global_ids: ['0000000000000000000000'] };

export const refreshView = editTool({
  name: 'refresh_view',
  group: 'Editing',
  description: `Gives elements' objects their names from the model again. ${NOTE}`,
  input: GlobalIds,
  output: Refreshed,
  example,
  async run({ global_ids }, draft) {
    const rows = await productsOf(draft, global_ids);
    const { objects } = await draft.sceneTable();
    const renamed = rows.flatMap((row) =>
      objects.some(({ product, altered }) => product === row?.id && altered.includes('name')) ? (row ?? []) : [],
    );
    await draft.resetObjects(
      renamed.map(({ id }) => id),
      'name',
    );
    return report(draft, global_ids, rows, (row) => ({ renamed: renamed.includes(row) || undefined }));
  },
});

export const refreshGeometry = editTool({
  name: 'refresh_geometry',
  group: 'Editing',
  description: `Builds elements' meshes and objects anew from the model, with IfcOpenShell's kernel. ${NOTE}`,
  input: GlobalIds,
  output: { ...Refreshed, representations_reloaded: Type.Integer() },
  example,
  async run({ global_ids }, draft) {
    const rows = await productsOf(draft, global_ids);
    const ids = [...new Set(rows.flatMap((row) => row?.id ?? []))];
    if (ids.length) await draft.remesh(ids);
    await draft.resetObjects(ids, 'all');
    const geometry = await (await draft.model()).geometry();
    const outcome = ({ id }: ObjectRow): Partial<Result> => ({
      placement_synced: true,
      representation_error: geometry.get(id)?.failed ? 'Its body could not be built.' : undefined,
    });
    const representations_reloaded = ids.filter((id) => geometry.get(id)?.hasBody).length;
    return { ...(await report(draft, global_ids, rows, outcome)), representations_reloaded };
  },
});

export const reloadProject = editTool({
  name: 'reload_project',
  group: 'Editing',
  description: `Builds every IFC object of the scene anew from the model as it is now, edits included. No file is written, and Blender's own objects stay. ${NOTE}`,
  input: {},
  output: {
    reloaded: Type.Boolean(),
    project_path: Nullable(Type.String()),
    path_restored: Type.Boolean(),
    note: Type.String(),
  },
  example: {},
  async run(_input, draft) {
    const { index } = await draft.model();
    await draft.resetObjects(
      index.products.map(({ id }) => id),
      'all',
    );
    return { reloaded: true, project_path: draft.state.model?.source.file ?? null, path_restored: true, note: NOTE };
  },
});

async function productsOf(draft: Draft, globalIds: string[]): Promise<(ObjectRow | undefined)[]> {
  const { index } = await draft.model();
  return globalIds
    .map((id) => index.byGlobalId(id))
    .map((row) => (row && index.isA(row, 'IfcProduct') ? row : undefined));
}

async function report(
  draft: Draft,
  globalIds: string[],
  rows: (ObjectRow | undefined)[],
  outcome: (row: ObjectRow) => Partial<Result>,
): Promise<{ refreshed: number; results: Result[]; note: string }> {
  const { index } = await draft.model();
  const results = globalIds.map((global_id, at) => {
    const row = rows[at];
    return row ? { global_id, object: index.nameOf(row), ...outcome(row) } : { global_id, error: 'not found' };
  });
  return { refreshed: rows.filter(Boolean).length, results, note: NOTE };
}
