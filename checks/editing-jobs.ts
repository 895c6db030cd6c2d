/**
 * Does six everyday editing jobs with exec off, and verifies them from the saved file with IfcOpenShell.
 * Usage: tsx checks/editing-jobs.ts DIR [FILE…]. Without files, every .ifc file in DIR is used.
 */
import { mkdtemp, readdir, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { readSavedFile, type SavedFile, type SavedProduct } from './saved-file.js';
import { Refusal, type Server, startServer } from './server.js';

const UNICLASS = { system: 'Uniclass', code: 'EF_25_10', name: 'Walls' };
const JOBS = [
  { ifc_class: 'IfcWall', attributes: { Name: 'Wall {size.z:2|?} m' } },
  { ifc_class: 'IfcDoor', attributes: { Name: '{Name|Door} – {storey|nowhere}' } },
  { ifc_class: 'IfcWall', properties: { Survey: { Surveyor: 'Zoë 山田', Checked: true } } },
  { ifc_class: 'IfcSlab', properties: { Pset_SlabCommon: { FireRating: 'REI 90' } } },
  { ifc_class: 'IfcWall', classification: UNICLASS },
  { ifc_class: 'IfcWindow', properties: { Costing: { Cost: 412.5 } } },
];
const EDITED = /^Ifc(Wall|Door|Slab|Window)(StandardCase|ElementedCase)?$/;
/** What holds the edited values. Anything else, geometry above all, must come back as it was. */
const MAY_CHANGE =
  /^#\d+=Ifc(OwnerHistory|PropertySet|PropertySingleValue|RelDefinesByProperties|RelAssociatesClassification)\(/;

/** The product as the jobs should leave it. A wall's name is checked apart, since its height is measured. */
function expected(before: SavedProduct, after: SavedProduct): SavedProduct {
  const withSet = (name: string, values: object): SavedProduct => ({
    ...before,
    sets: { ...before.sets, [name]: { ...before.sets[name], ...values, id: after.sets[name]?.id } },
  });
  switch (EDITED.exec(before.ifc_class)?.[1]) {
    case 'Wall': {
      const others = before.codes.filter(([system]) => system !== UNICLASS.system);
      const codes: SavedProduct['codes'] = [...others, [UNICLASS.system, UNICLASS.code]];
      return { ...withSet('Survey', { Surveyor: 'Zoë 山田', Checked: true }), name: after.name, codes };
    }
    case 'Door':
      return { ...before, name: `${before.name ?? 'Door'} – ${before.storey ?? 'nowhere'}` };
    case 'Slab':
      return withSet('Pset_SlabCommon', { FireRating: 'REI 90' });
    case 'Window':
      return withSet('Costing', { Cost: 412.5 });
    default:
      return before;
  }
}

function faultsOf(before: SavedFile, after: SavedFile): string[] {
  const faults: string[] = [];
  const products = new Map(after.products.map((product) => [product.id, product]));
  const comparable = (product: SavedProduct): object => ({ ...product, codes: product.codes.toSorted() });
  const edited = new Set<string>();
  for (const old of before.products) {
    const now = products.get(old.id);
    if (!now || !isDeepStrictEqual(comparable(now), comparable(expected(old, now))))
      faults.push(`#${old.id} has wrong values`);
    if (EDITED.test(old.ifc_class)) edited.add(String(old.id));
    if (EDITED.exec(old.ifc_class)?.[1] !== 'Wall') continue;
    const [named, { height }] = [/^Wall (\d+\.\d\d|\?) m$/.exec(now?.name ?? '')?.[1], old];
    if (height === null ? named !== '?' : !(Math.abs(Number(named) - height) < 0.011))
      faults.push(`#${old.id} is named "${now?.name}", and is ${height} m high`);
  }
  for (const [id, text] of Object.entries(before.entities))
    if (after.entities[id] !== text && !edited.has(id) && !MAY_CHANGE.test(text))
      faults.push(`${text.slice(0, 80)} was changed`);
  const known = new Set(before.errors);
  return [...faults, ...after.errors.filter((error) => !known.has(error)).map((error) => `new error: ${error}`)];
}

async function check(server: Server, path: string): Promise<string[]> {
  const bytes = await readFile(path);
  const form = new FormData();
  form.set('file', new Blob([bytes]), 'model.ifc');
  const { id } = await server.request<{ id: string }>('POST', '/sessions', form);
  const counts: number[] = [];
  for (const job of JOBS) {
    const reply = await server.request<{ matched: number }>('POST', '/tools/edit_elements', { session_id: id, ...job });
    counts.push(reply.matched);
  }
  await server.request('POST', '/tools/save_ifc_file', { session_id: id });
  const headers = { authorization: `Bearer ${server.key}` };
  const saved = await (await fetch(`${server.url}/sessions/${id}/files/model.ifc`, { headers })).arrayBuffer();
  await server.request('DELETE', `/sessions/${id}`);

  const [before, after] = [await readSavedFile(bytes, 'types'), await readSavedFile(new Uint8Array(saved), 'types')];
  const entities = Object.entries(before.entities);
  const same = entities.filter(([step, text]) => after.entities[step] === text).length;
  console.log(`  elements of each job: ${counts.join(', ')}; ${same} of ${entities.length} entities are identical`);
  console.log(`  validation errors: ${before.errors.length} before, ${after.errors.length} after`);
  return faultsOf(before, after);
}

const [folder, ...named] = process.argv.slice(2);
if (!folder) throw new Error('Usage: tsx checks/editing-jobs.ts DIR [FILE…]');
const files = named.length ? named : (await readdir(folder)).filter((name) => /\.ifc$/i.test(name));
const dataDir = await mkdtemp(join(tmpdir(), 'bimyard-jobs-'));
const server = await startServer(dataDir, [], { BIMYARD_ALLOW_EXEC: undefined });
let [failed, unopened] = [0, 0];
try {
  for (const file of files) {
    console.log(file);
    const faults = await check(server, join(folder, file)).catch((error) => {
      if (!(error instanceof Refusal)) throw error;
      // check:models decides whether a schema is rightly refused. There is nothing to edit here.
      if (error.code !== 'unsupported_schema') return [error.message];
      console.log(`  not opened: ${error.message}`);
      unopened++;
      return [];
    });
    for (const fault of faults.slice(0, 5)) console.log(`  FAULT ${fault}`);
    if (faults.length > 5) console.log(`  and ${faults.length - 5} more`);
    if (faults.length) failed++;
  }
} finally {
  await server.stop();
  await rm(dataDir, { recursive: true, force: true });
}
console.log(`${files.length - unopened - failed} of ${files.length - unopened} models pass.`);
process.exitCode = failed || files.length === unopened ? 1 : 0;
