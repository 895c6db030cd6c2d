import { Type } from '@sinclair/typebox';
import { method } from '../../blender/method.js';
import { mayNameFile, refusePropertyRead, refusePropertyWrite } from '../../policy/rna-paths.js';
import { enforce } from '../../policy/verdict.js';
import { runSceneEdit } from '../../sessions/scene-edit.js';
import { Text } from '../fields.js';
import { editTool, queryTool } from '../tool.js';

const Place = {
  collection: Text('A collection of bpy.data, such as objects, materials or scenes.', 100),
  name: Type.String({ minLength: 1, maxLength: 1000, description: "The datablock's name." }),
  path: Text('An RNA path, such as `location`, `location[0]`, `modifiers["Bevel"].width` or `["custom"]`.'),
};
const Value = Type.Unknown({
  description: 'A datablock is {"id_type", "name"}. Vectors, matrices and enum sets are arrays.',
});

const readProperty = method('get_property', Type.Object({ value: Value }));

export const getProperty = queryTool({
  name: 'get_property',
  group: 'Scene',
  description:
    'Reads a property of any Blender datablock, by its RNA path. For the properties of IFC elements, use get_psets.',
  input: Place,
  output: { value: Value },
  example: { collection: 'scenes', name: 'Scene', path: 'render.resolution_x' },
  async run(place, view) {
    enforce(refusePropertyRead(place.collection));
    return view.askScene(readProperty, place);
  },
});

export const setProperty = editTool({
  name: 'set_property',
  group: 'Scene',
  description:
    'Sets a property of any Blender datablock, by its RNA path, and reads it back. Moving or turning an IFC object moves it in the model too. For the properties of IFC elements, use edit_elements.',
  input: { ...Place, value: Value },
  output: { value: Value },
  example: { collection: 'scenes', name: 'Scene', path: 'render.resolution_x', value: 1280 },
  async run(params, draft, { mayExec }) {
    const { collection, path, value } = params;
    enforce(refusePropertyWrite(collection, path, value, { exec: mayExec }));
    const touchesFiles = mayNameFile(path, value);
    // What only exec allows may compile or run code, which a recovery must never do.
    const replayable =
      !touchesFiles &&
      !(mayExec && typeof value === 'string') &&
      !refusePropertyWrite(collection, path, value, { exec: false });
    const options = { replayable, touchesFiles, mayExec, runsCode: false };
    return (await runSceneEdit(draft, { operation: 'set_property', params }, options)) as { value: unknown };
  },
});
