import type { Client } from '../support/client.js';

export async function elementsOf(api: Client, filters: object = {}) {
  return (await api.call('list_elements', { limit: 1000, include_bounds: true, ...filters })).elements;
}

export async function namesOf(api: Client, filters: object) {
  return (await elementsOf(api, filters)).map(({ name }) => name);
}

export async function setsOf(api: Client, name: string) {
  return (await api.call('get_psets', { names: [name] })).results[0].property_sets;
}

export async function savedBytes(api: Client) {
  await api.call('save_ifc_file', { output_path: 'saved.ifc', overwrite: true });
  return api.download('saved.ifc');
}

/** The line of each entity, by its id. */
export function entitiesIn(file: Buffer) {
  return Object.fromEntries([...String(file).matchAll(/^#(\d+)=(.*)$/gm)].map(([, id, line]) => [id, line]));
}

export async function savedEntities(api: Client) {
  return entitiesIn(await savedBytes(api));
}

/** The objects that are Blender's own, as Blender has them. */
export async function ownObjects(api: Client) {
  const { objects } = await api.call('scene_graph', { limit: 1000 });
  return objects.filter(({ name }) => !name.startsWith('Ifc')).map(({ name, location }) => ({ name, location }));
}

export const KITCHEN = 'IfcSpace/Kitchen';

/** An edit whose effect `noteOf` reads back. */
export function note(text: string | number) {
  return { names: [KITCHEN], properties: { Notes: { Text: text } } };
}

export async function noteOf(api: Client) {
  return (await setsOf(api, KITCHEN)).Notes?.Text;
}

export function column(name: string, position = [-3, -3]) {
  return { elements: [{ kind: 'column', name, storey: 'Ground Floor', position, height: 3 }] };
}

export const ADD_CUBE = { idname: 'mesh.primitive_cube_add', params: { location: [-5, 0, 1] } };
