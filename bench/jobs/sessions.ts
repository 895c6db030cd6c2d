import type { Bench } from '../job.js';
import type { Table } from '../report.js';
import { median, medianTime, repeated } from '../timing.js';
import { PROPERTY } from './scene.js';

const ROUNDS = 5;

export async function sessions({ service, baseline }: Bench): Promise<Table[]> {
  const rounds = await repeated(ROUNDS, async () => {
    await service.settle();
    const start = performance.now();
    const session = await service.createSession();
    const made = performance.now() - start;
    await session.call('get_property', PROPERTY);
    const answered = performance.now() - start;
    await session.delete();
    return { made, answered };
  });
  await service.settle();
  const bare = await medianTime(ROUNDS, () => baseline.startBlender());
  const rows = [
    { label: '`POST /sessions`', ours: median(rounds.map(({ made }) => made)), baseline: bare, target: 20 },
    { label: "and its Blender's first answer", ours: median(rounds.map(({ answered }) => answered)), baseline: bare },
  ];
  return [{ title: 'A new session from a spare', against: 'Starting Blender', ratio: 'speed-up', rows }];
}
