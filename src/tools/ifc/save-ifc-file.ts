import { Type } from '@sinclair/typebox';
import { zipIfc } from '../../model/ifc-zip.js';
import { workspaceName } from '../../policy/workspace-path.js';
import { Problem } from '../../problem.js';
import { Choice, Defaulted } from '../../schema.js';
import { describeUnheld } from '../../sessions/scene-edit.js';
import type { ModelState } from '../../sessions/state.js';
import { checkOverwrite } from '../../sessions/workspace.js';
import { WorkspacePath } from '../fields.js';
import { editTool } from '../tool.js';

const DAMAGED_SOURCE =
  'The file that was opened has faults, which get_ifc_project_info lists. What could not be read of it is not in the saved file.';

export const saveIfcFile = editTool({
  name: 'save_ifc_file',
  group: 'Model',
  description:
    "Writes the model to the workspace, to download from /sessions/{id}/files. Without a path it replaces the model's own file, whose uploaded bytes stay available with ?original=true. Edits are safe without saving.",
  input: {
    output_path: Type.Optional(WorkspacePath('An .ifc or .ifczip file. The session keeps its own file as it is.')),
    overwrite: Defaulted(Type.Boolean({ description: 'Allow replacing another file.' }), false),
    reload: Defaulted(Type.Boolean({ description: 'Never needed: the scene already shows what is saved.' }), false),
  },
  output: {
    saved: Type.Boolean(),
    output_path: Type.String(),
    in_place: Type.Boolean(),
    method: Choice(['copy', 'ifcopenshell.write'], 'A model without edits is copied.'),
    reloaded: Type.Boolean({ description: 'Echoes `reload`.' }),
    bytes: Type.Integer(),
  },
  example: { output_path: 'copy.ifc', overwrite: true },
  async run({ output_path, overwrite, reload }, draft) {
    const { index } = await draft.model();
    const { source, edit } = draft.state.model as ModelState;
    const name = output_path === undefined ? source.file : workspaceName(output_path);
    if (name === null) throw new Problem('invalid_input', 'This model has no file yet.', 'Give an output_path.');
    const inPlace = name === source.file;
    if (!inPlace && !/\.ifc(zip)?$/i.test(name)) {
      throw new Problem('invalid_path', `"${name}" is not named as an IFC file.`, 'End the name with .ifc or .ifczip.');
    }
    checkOverwrite(name, draft.files, overwrite || inPlace);

    const { blobs } = draft.session;
    const text = edit ? await draft.writeModel() : source;
    const blob = /zip$/i.test(name) ? await blobs.add(zipIfc(blobs.path(text.sha256), name)) : text;
    draft.writeFile(name, blob);
    draft.savedState = draft.state;
    if (edit && index.warnings.length) draft.notes.push(DAMAGED_SOURCE);
    const { objects } = await draft.sceneTable();
    draft.notes.push(...describeUnheld(objects.filter(({ altered }) => altered.length)));
    const foreign = objects.filter(({ product }) => product === null).length;
    if (foreign)
      draft.notes.push(
        `${foreign} Blender objects are no part of the IFC model, and are not in the file. save keeps them in a .blend file.`,
      );
    return {
      saved: true,
      output_path: name,
      in_place: inPlace,
      method: edit ? 'ifcopenshell.write' : 'copy',
      reloaded: reload,
      bytes: blob.bytes,
    } as const;
  },
});
