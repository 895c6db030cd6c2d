import { type ElementSpec, ProjectSpec } from '../../authoring/schemas.js';
import { command } from '../../blender/method.js';
import type { Draft } from '../../sessions/draft.js';
import type { Blob } from '../../store/blobs.js';
import { Opened, openModel } from '../ifc/open-file.js';
import { editTool } from '../tool.js';

const buildModel = command('build_model');

export const newProject = editTool({
  name: 'new_project',
  group: 'Editing',
  description:
    'Starts an IFC model with a project, a site, a building and any storeys, in place of the present model and scene. undo brings those back. Fill it with create_elements, and name its file in save_ifc_file.',
  input: ProjectSpec.properties,
  output: Opened,
  example: { name: 'Garden studio', storeys: [{ name: 'Ground Floor', elevation: 0 }], dry_run: true },
  async run(spec, draft) {
    return openModel(draft, { ...(await writeProject(draft, spec, [])), file: null, notes: [] });
  },
});

export async function writeProject(draft: Draft, spec: ProjectSpec, elements: ElementSpec[]): Promise<Blob> {
  return draft.fetch(await draft.blender(), buildModel, { spec, elements }, 'The model');
}
