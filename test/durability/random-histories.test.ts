/** BIMYARD_TEST_STEPS and BIMYARD_TEST_SEED give a longer or another run. */
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { elementsOf, entitiesIn, ownObjects, savedBytes } from '../editing/looking.js';
import { Client } from '../support/client.js';
import { useChildServer } from './child-server.js';

const STEPS = Number(process.env.BIMYARD_TEST_STEPS ?? 24);
const SEED = Number(process.env.BIMYARD_TEST_SEED ?? 1);

// The budget is small, so that a longer run meets snapshots and dropped revisions.
const used = useChildServer(['--history-budget-mb', '4']);

const COPY_IN = (n) => `
import ifcopenshell.guid
other = ifcopenshell.open('sample.ifc')
walls = other.by_type('IfcWall')
wall = walls[${n} % len(walls)]
wall.GlobalId = ifcopenshell.guid.new()
wall.Name = 'Copied ${n}'
ifc.add(wall)`;

/** Each gives a call, from a random number and a random element. */
const EDITS = {
  attribute: (n, { global_id }) => [
    'edit_elements',
    { global_ids: [global_id], attributes: { Name: `Größe 名 ${n % 3}` } },
  ],
  property: (n, { ifc_class }) => ['edit_elements', { ifc_class, properties: { [`Set ${n % 2}`]: { Value: n / 7 } } }],
  removal: (n, { ifc_class }) => ['edit_elements', { ifc_class, remove_properties: { [`Set ${n % 2}`]: [] } }],
  assignment: (n, { global_id }) => [
    'edit_elements',
    { global_ids: [global_id], type: `Type ${n}`, material: `Stuff ${n % 2}`, assign_storey: 'First Floor' },
  ],
  creation: (n) => {
    const wall = { kind: 'wall', ref: 'new', storey: 'Ground Floor', start: [n, -4], end: [n + 3, -5], height: 3 };
    return ['create_elements', { elements: [wall, { kind: 'window', wall: 'new' }] }];
  },
  move: (n, { global_id }) => ['transform_elements', { global_ids: [global_id], translate: [n / 500, 0, 0] }],
  deletion: (_, { global_id }) => ['delete_elements', { global_ids: [global_id] }],
  reclass: (_, { global_id }) => [
    'call_ifc_api',
    { name: 'root.reassign_class', arguments: { product: global_id, ifc_class: 'IfcMember' } },
  ],
  copyIn: (n) => ['execute_ifc_code', { code: COPY_IN(n) }],
  cube: (n) => ['call_operator', { idname: 'mesh.primitive_cube_add', params: { location: [n, 20, 0] } }],
  moveInScene: (n, { name }) => [
    'set_property',
    { collection: 'objects', name, path: 'location', value: [n / 10, 1, 0] },
  ],
  dryRun: (_, { ifc_class }) => ['delete_elements', { ifc_class, dry_run: true }],
};
const KINDS = [...Object.keys(EDITS), 'undo', 'undo', 'restore', 'killBlender', 'killAndRestart'];

async function indexOf(api) {
  const elements = await elementsOf(api);
  const global_ids = elements.map(({ global_id }) => global_id);
  const sets = [];
  for (let offset = 0; offset < global_ids.length; offset += 100)
    sets.push(...(await api.call('get_psets', { global_ids, offset })).results);
  return {
    elements,
    sets,
    tree: await api.call('get_spatial_structure'),
    sums: await api.call('get_quantities', { by_storey: true }),
  };
}

/** A fresh open meshes with web-ifc what an edit meshed with IfcOpenShell, so numbers may differ a little. */
function near(value) {
  if (typeof value === 'number') return expect.closeTo(value, 2);
  if (Array.isArray(value)) return value.map(near);
  return value && typeof value === 'object'
    ? Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, near(inner)]))
    : value;
}

function differences(one, other) {
  return Object.keys({ ...one, ...other }).flatMap((id) => (one[id] === other[id] ? [] : [[id, one[id], other[id]]]));
}

it(`keeps the index, the file and the recovered model alike through ${STEPS} random steps of seed ${SEED}`, {
  timeout: 60_000 + 5000 * STEPS,
}, async () => {
  const { id } = await used.api.session();
  const contents = new Map();
  let revision = 1;

  /** Whatever has been this revision, or was taken back to, must be the same again. */
  async function check(sameAs, label) {
    const bytes = await savedBytes(used.api);
    const now = { ...entitiesIn(bytes), objects: JSON.stringify(await ownObjects(used.api)) };
    if (contents.has(sameAs)) expect(differences(now, contents.get(sameAs)), label).toEqual([]);
    contents.set(revision, now);
    const fresh = new Client(used.api.url, used.api.key, id);
    await fresh.upload('fresh.ifc', bytes).expect((reply) => expect(reply.ok).toBe(true));
    await fresh.call('open_file', { filepath: 'fresh.ifc' });
    expect(await indexOf(used.api), label).toEqual(near(await indexOf(fresh)));
  }

  async function take(kind, n) {
    if (kind.startsWith('kill')) return used[kind]().then(() => revision);
    const elements = await elementsOf(used.api, { selector: 'IfcWall, IfcDoor, IfcWindow, IfcColumn, IfcSlab' });
    const earlier = kind === 'undo' ? ['undo', { steps: 1 + (n % 2) }] : ['restore', { revision: 1 + (n % revision) }];
    const [tool, input] = EDITS[kind]?.(n, elements[n % elements.length]) ?? earlier;
    if (tool === 'undo' && (await used.api.post(tool, { ...input, dry_run: true })).body.restored === 0)
      return revision;
    const { status, body } = await used.api.post(tool, input);
    if (!EDITS[kind] && /dropped|edits to undo/.test(body.detail)) return revision;
    expect([status, body.error ?? undefined], `${kind}: ${body.detail}`).toEqual([200, undefined]);
    revision = body.revision;
    return body.restored ?? revision;
  }

  await check(1, 'the start');
  const rounds = fc.sample(fc.shuffledSubarray(KINDS, { minLength: KINDS.length }), {
    seed: SEED,
    numRuns: Math.ceil(STEPS / KINDS.length),
  });
  const numbers = fc.sample(fc.noBias(fc.nat(200)), { seed: SEED, numRuns: STEPS });
  for (const [step, kind] of rounds.flat().slice(0, STEPS).entries())
    await check(await take(kind, numbers[step]), `step ${step}, ${kind}`);
});
