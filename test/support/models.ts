import { sampleBuilding } from '../../src/authoring/sample-building.js';
import type { Client } from './client.js';

/** The sample building in another schema, unit or place, made through the API. */
export async function sampleFile(api: Client, options: object) {
  const { project, elements } = sampleBuilding(options);
  const session = await api.session();
  await session.call('new_project', project);
  await session.call('create_elements', { elements });
  await session.call('save_ifc_file', { output_path: 'house.ifc' });
  const bytes = await session.download('house.ifc');
  await session.http('delete', session.path).expect(204);
  return { name: 'house.ifc', bytes };
}
