import assert from 'node:assert/strict';
import { open } from 'node:fs/promises';
import { join } from 'node:path';
import { OPERATOR_CALLS, OPERATORS } from '../baseline.js';
import type { Bench } from '../job.js';
import { duration, type Row, type Table } from '../report.js';
import type { Session } from '../service.js';
import { interleaved, median, medianTime } from '../timing.js';

export const PROPERTY = { collection: 'scenes', name: 'Scene', path: 'render.resolution_x' };

const PATHS = ['render.resolution_x', 'frame_end', 'render.engine', 'gravity'];
const SEARCHES = ['add cube', 'export', 'modifier', 'select all', 'smooth', 'uv unwrap', 'delete'];
const ROUNDS = 500;

/** Blender's own tools, in an empty scene and with the largest model open. */
export async function scene({ service, baseline, largest, scratch }: Bench): Promise<Table[]> {
  const [reads, operators]: [Row[], Row[]] = [[], []];
  for (const model of [undefined, largest]) {
    const where = model?.label ?? 'no model';
    await service.settle();
    const own = (await (model ? baseline.ofLargest() : baseline.withoutModel())).operators.map(median);
    await service.withSession(model, async (session) => {
      const { value } = await session.ask<{ value: unknown }>('get_property', PROPERTY);
      assert(value, 'get_property gave no value.');
      for (const query of SEARCHES) {
        assert((await session.ask<{ total: number }>('search_operators', { query })).total, `No operator: ${query}.`);
      }
      await service.settle();
      const get = await againstHealth(session, 'get_property', (n) => ({ ...PROPERTY, path: PATHS[n % PATHS.length] }));
      const find = await againstHealth(session, 'search_operators', (n) => ({ query: SEARCHES[n % SEARCHES.length] }));
      reads.push(
        { label: `\`get_property\`, ${where}`, ...get, target: 10 },
        { label: `\`search_operators\`, ${where}`, ...find, target: 5 },
      );

      const write = await durableWrite(scratch);
      for (const [at, call] of OPERATORS.entries()) {
        const whole = await medianTime(OPERATOR_CALLS, () => callOperator(session, call));
        const bare = own[at] as number;
        operators.push({
          label: `\`${call.idname}\`, ${where}`,
          ours: whole - bare,
          baseline: 10 * get.baseline + write,
          target: 1,
          note: `call ${duration(whole)}, operator ${duration(bare)}, write ${duration(write)}`,
        });
      }
    });
  }
  return [
    { title: 'Reading from Blender', against: '`GET /health`', ratio: 'cost', rows: reads },
    {
      title: "What `call_operator` adds to an operator's own time",
      against: '10 × `/health` + a durable write',
      ratio: 'cost',
      rows: operators,
    },
  ];
}

function againstHealth(
  session: Session,
  tool: string,
  input: (round: number) => object,
): Promise<{ ours: number; baseline: number }> {
  const health = (): Promise<Buffer> => session.client.send('GET', '/health');
  return interleaved(ROUNDS, (round) => session.call(tool, input(round)), health);
}

async function callOperator(session: Session, call: object): Promise<void> {
  assert((await session.call('call_operator', call)).includes('FINISHED'), 'An operator did not finish.');
}

/** A small record appended to an open file, and flushed to the disk. */
async function durableWrite(folder: string): Promise<number> {
  const file = await open(join(folder, 'durable'), 'a');
  const record = Buffer.alloc(256, 'x');
  try {
    return await medianTime(50, () => file.write(record).then(() => file.datasync()));
  } finally {
    await file.close();
  }
}
