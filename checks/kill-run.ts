/**
 * Kills Blender or the server with SIGKILL at random moments while edits stream in, and looks for every acknowledged
 * edit afterwards. Usage: tsx checks/kill-run.ts [KILLS] [SEED]
 */
import assert from 'node:assert/strict';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { startServer } from './server.js';

const [kills = 200, seed = 1] = process.argv.slice(2).map(Number);
/** So small that kills also fall into snapshots and into rewrites of the journal. */
const OPTIONS = ['--history-budget-mb', '1', '--log-level', 'warn'];
/** Long enough to reach past waking, which takes about a second. */
const LONGEST_RUN_MS = 1500;

interface Call {
  tool: string;
  input: object;
}

/** Edit number `n` leaves a mark of its own: a column, a Blender object, a renamed project or a checkpoint. */
function editNumber(n: number): Call {
  if (n % 10 === 3) {
    const column = { kind: 'column', name: `Mark ${n}`, storey: 'Ground Floor', position: [n, -5], height: 2 };
    return { tool: 'create_elements', input: { elements: [column] } };
  }
  if (n % 40 === 7)
    return { tool: 'call_operator', input: { idname: 'object.empty_add', params: { location: [n, 0, 0] } } };
  if (n % 400 === 9) return { tool: 'checkpoint', input: { label: `Mark ${n}` } };
  const count = { Edits: { [`Last ${n % 10}`]: n } };
  return { tool: 'edit_elements', input: { names: ['IfcSpace/Kitchen'], properties: count } };
}

const dataDir = await mkdtemp(join(tmpdir(), 'bimyard-kills-'));
let server = await startServer(dataDir, OPTIONS);
const acknowledged: Call[] = [];
let revision = 1;
const tally = { blender: 0, server: 0, refused: 0, unanswered: 0, unansweredButKept: 0 };

const ask = <Reply>(tool: string, input: object = {}): Promise<Reply> =>
  server.request('POST', `/tools/${tool}`, input);
const session = (): Promise<{ revision: number; pid: number | null }> => server.request('GET', '/sessions/default');

/** Sends the next edit, under a key that makes it safe to send again. */
async function sendNext(): Promise<'acknowledged' | 'refused' | 'unanswered'> {
  const call = editNumber(acknowledged.length);
  const headers = {
    authorization: `Bearer ${server.key}`,
    'content-type': 'application/json',
    'idempotency-key': `edit-${acknowledged.length}`,
  };
  const body = JSON.stringify({ ...call.input, expected_revision: revision });
  const reply = await fetch(`${server.url}/tools/${call.tool}`, { method: 'POST', headers, body })
    .then((response) => response.json() as Promise<{ revision: number; code?: string; detail: string }>)
    .catch(() => undefined);
  if (!reply) return 'unanswered';
  if (reply.code) {
    assert.match(`${reply.code}: ${reply.detail}`, /^blender_crashed: .*not applied/);
    tally.refused++;
    return 'refused';
  }
  assert.equal(reply.revision, call.tool === 'checkpoint' ? revision : revision + 1);
  revision = reply.revision;
  acknowledged.push(call);
  return 'acknowledged';
}

async function verify(): Promise<void> {
  const count = (tool: string): number => acknowledged.filter((call) => call.tool === tool).length;
  assert.equal((await session()).revision, revision);
  const columns = await ask<{ total: number }>('list_elements', { name_contains: 'IfcColumn/Mark' });
  assert.equal(columns.total, count('create_elements'));
  // A selector is answered by IfcOpenShell's model, and the rest by the server's index.
  const last = acknowledged.findLastIndex(({ tool }) => tool === 'edit_elements');
  const selector = `IfcColumn, Name=/Mark.*/ + IfcSpace, Edits."Last ${last % 10}"=${last}`;
  assert.equal((await ask<{ total: number }>('list_elements', { selector })).total, columns.total + 1);
  const { results } = await ask<{ results: [{ property_sets: { Edits: object } }] }>('get_psets', {
    names: ['IfcSpace/Kitchen'],
  });
  const { id: _id, ...values } = results[0].property_sets.Edits as Record<string, number>;
  const marks = acknowledged.flatMap(({ tool }, n) => (tool === 'edit_elements' ? [[`Last ${n % 10}`, n]] : []));
  assert.deepEqual(values, Object.fromEntries(marks));
  const products = await ask<{ total: number }>('list_elements', { ifc_class: 'IfcProduct', limit: 1 });
  assert.equal(
    (await ask<{ total: number }>('scene_graph', { limit: 1 })).total - products.total,
    count('call_operator'),
  );
  assert.equal((await ask<{ checkpoints: object[] }>('list_revisions')).checkpoints.length, count('checkpoint'));
}

async function killOnce(victim: 'blender' | 'server', afterMs: number): Promise<void> {
  let isKilled = false;
  const editing = (async () => {
    let outcome = await sendNext();
    while (outcome !== 'unanswered' && !isKilled) outcome = await sendNext();
    return outcome;
  })();
  await Promise.race([sleep(afterMs), editing]);
  if (victim === 'server') await server.stop('SIGKILL');
  else await killBlender();
  isKilled = true;
  const outcome = await editing;
  tally[victim]++;
  if (victim === 'server') server = await startServer(dataDir, OPTIONS);
  const ahead = (await session()).revision - revision;
  assert.ok(ahead === 0 || (ahead === 1 && outcome === 'unanswered'), `The session is ${ahead} revisions ahead.`);
  if (outcome === 'unanswered') tally.unanswered++;
  tally.unansweredButKept += ahead;
  if (outcome === 'unanswered') assert.equal(await sendNext(), 'acknowledged');
}

async function killBlender(): Promise<void> {
  for (;;) {
    const { pid } = await session();
    try {
      if (pid) return void process.kill(pid, 'SIGKILL');
    } catch {
      // It ended by itself, after a snapshot.
    }
    await sleep(20);
  }
}

try {
  await sendNext();
  const kill = fc.tuple(fc.constantFrom('blender', 'server'), fc.nat(LONGEST_RUN_MS), fc.boolean());
  for (const [at, [victim, afterMs, looksNow]] of fc.sample(fc.noBias(kill), { seed, numRuns: kills }).entries()) {
    await killOnce(victim, afterMs);
    // Without a look, the next kill may fall into the recovery from this one. Marks add up, so a later look finds any loss.
    if (looksNow || at === kills - 1)
      await verify().catch((error) => (/Blender ended/.test(error.message) ? verify() : Promise.reject(error)));
    if (at % 20 === 19) console.log(`${at + 1} kills, ${acknowledged.length} acknowledged edits`);
  }
  console.log(`Seed ${seed}: none of ${acknowledged.length} acknowledged edits was lost.`, tally);
} catch (error) {
  console.error(server.output().slice(-4000));
  throw error;
} finally {
  await server.stop();
  await rm(dataDir, { recursive: true, force: true });
}
