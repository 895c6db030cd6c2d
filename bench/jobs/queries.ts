import assert from 'node:assert/strict';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { execaNode } from 'execa';
import { Client, parse } from '../client.js';
import type { Bench } from '../job.js';
import type { Model } from '../models.js';
import { type Query, queriesFor } from '../queries.js';
import { figure, type Row, type Table } from '../report.js';
import type { Session } from '../service.js';
import { interleaved } from '../timing.js';

interface Medians {
  ours: number;
  baseline: number;
  bytes: number;
}

const ROUNDS = 60;
/** For the first model, so that no process is timed before its code is compiled. */
const WARM_UP_ROUNDS = 500;

/** The four queries against a bare Fastify route, and then against themselves while their session renders. */
export async function queries({ service, models, progress }: Bench): Promise<Table[]> {
  const child = execaNode(join(import.meta.dirname, '../bare-server.ts'), { ipc: true, reject: false });
  const tables = new Map<string, Table>();
  const add = (title: string, against: string, row: Row): void => {
    tables.set(title, { title, against, ratio: 'cost', rows: [...(tables.get(title)?.rows ?? []), row] });
  };
  try {
    const bare = new Client(String(await child.getOneMessage()), 'none');
    for (const model of models) {
      const { label } = model;
      progress(label);
      await service.withSession(model, async (session) => {
        const idle = new Map<Query, Medians>();
        for (const query of await queriesFor(session)) {
          if (model === models[0]) await compare(session, bare, query, WARM_UP_ROUNDS);
          const { bytes, ...times } = await compare(session, bare, query, ROUNDS);
          idle.set(query, { bytes, ...times });
          add(query.title, 'Bare route', { label, ...times, target: 3, note: `${figure(bytes / 1000)} kB` });
        }
        await whileRendering(session, model, async () => {
          for (const [query, before] of idle) {
            const { ours, baseline } = await compare(session, bare, query, ROUNDS);
            const note = `bare route ${figure(baseline / before.baseline)}×`;
            add(`${query.title}, while its session renders`, 'Idle', {
              label,
              ours,
              baseline: before.ours,
              target: 2,
              note,
            });
          }
        });
      });
    }
  } finally {
    child.kill();
    await child;
  }
  return [...tables.values()];
}

/** The bare route gets the same request, and answers with as many bytes as Bimyard just did. */
async function compare(session: Session, bare: Client, { tool, input }: Query, rounds: number): Promise<Medians> {
  const bodies = Array.from({ length: rounds }, (_, round) => session.body(input(round)));
  let body: string | undefined;
  let bytes = 0;
  const ours = async (round: number): Promise<void> => {
    body = bodies[round];
    bytes = (await session.client.send('POST', `/tools/${tool}`, body)).length;
  };
  return { ...(await interleaved(rounds, ours, () => bare.send('POST', `/reply/${bytes}`, body))), bytes };
}

/** The render is far longer than `work`, and is cancelled after it. */
async function whileRendering(session: Session, model: Model, work: () => Promise<void>): Promise<void> {
  const { client } = session;
  const body = session.body({ shading: 'rendered', max_size: 2400 });
  const started = await client.send('POST', '/tools/get_viewport_screenshot', body, { prefer: 'respond-async' });
  const path = `/jobs/${parse<{ id: string }>(started).id}`;
  const isRendering = async (): Promise<boolean> => {
    const reply = await client.send('GET', path);
    const { status, progress } = parse<{ status: string; progress: string }>(reply);
    assert(status === 'running', `The render ended too soon: ${reply}`);
    return progress === 'Rendering';
  };
  while (!(await isRendering())) await sleep(50);
  // Time for Blender to build its scene, so that the queries meet Cycles on every core.
  await sleep(500 + 100 * model.megabytes);
  await work();
  await isRendering();
  await client.send('DELETE', path);
}
