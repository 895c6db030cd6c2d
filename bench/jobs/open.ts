import assert from 'node:assert/strict';
import { FAST_KERNEL } from '../baseline.js';
import { parse } from '../client.js';
import type { Bench } from '../job.js';
import { HUGE, LARGE, type Model, SMALL } from '../models.js';
import { angle, checkPicture } from '../pictures.js';
import { peakMemory, resetPeakMemory } from '../processes.js';
import { queriesFor } from '../queries.js';
import { duration, type Row, type Table } from '../report.js';
import { formOf, type Service } from '../service.js';
import { median, medianTime } from '../timing.js';

type ModelRows = Record<'first' | 'kernel' | 'known' | 'picture' | 'memory', Row>;

const NEW_PICTURES = 9;

/** Opening, pictures and memory. It must be the first job to upload each model. */
export async function open(bench: Bench): Promise<Table[]> {
  const { service, models, largest } = bench;
  const measured: ModelRows[] = [];
  for (const model of models) measured.push(await measure(bench, model));

  await service.stop();
  await service.start();
  const restarted: Row[] = [];
  for (const model of models.filter((each) => each.megabytes > LARGE || each === largest)) {
    restarted.push(await firstAnswer(bench, model, `${model.label}, after a restart`));
  }

  const rows = (name: keyof ModelRows): Row[] => measured.map((each) => each[name]);
  const ratio = 'speed-up';
  return [
    { title: 'Upload to first picture', against: 'Plain open and picture', ratio, rows: rows('first') },
    { title: `The same, against \`${FAST_KERNEL}\``, against: 'Its open alone', ratio, rows: rows('kernel') },
    {
      title: 'First answer on a model seen before',
      against: 'Plain open',
      ratio,
      rows: [...rows('known'), ...restarted],
    },
    { title: 'A new picture, 800×450 JPEG', against: 'Workbench, warm', ratio, rows: rows('picture') },
    {
      title: "A session's peak memory: its Blender's peak RSS plus the server's growth, from /proc",
      against: 'Plain peak RSS',
      ratio: 'cost',
      unit: 'MB',
      rows: rows('memory'),
    },
  ];
}

async function measure(bench: Bench, model: Model): Promise<ModelRows> {
  const { service, baseline } = bench;
  const { label, megabytes } = model;
  bench.progress(label);
  const ours = await firstVisit(service, model);
  const plain = await baseline.of(model);
  const fast = await baseline.openWithFastKernel(model);
  const [cold = 0, ...warm] = plain.pictures;
  const [blender, growth, whole] = [ours.blender, ours.growth, ours.server].map(Math.round);
  return {
    first: {
      label,
      ours: ours.first,
      baseline: plain.open.time + cold,
      target: megabytes > LARGE ? 5 : megabytes >= SMALL ? 2 : undefined,
      note: `plain open ${duration(plain.open.time)}`,
    },
    kernel: {
      label,
      ours: ours.first,
      baseline: fast?.time ?? null,
      note: fast ? `${fast.objects} of ${plain.open.objects} objects` : undefined,
    },
    known: await firstAnswer(bench, model, label),
    picture: { label, ours: ours.picture, baseline: median(warm), target: megabytes > HUGE ? 5 : 8 },
    memory: {
      label,
      ours: ours.blender + ours.growth,
      baseline: plain.memory,
      target: 1,
      note: `${blender} + ${growth} MB; whole server ${whole} MB`,
    },
  };
}

/** The work that the plain way does too: open, queries, pictures. */
async function firstVisit(
  service: Service,
  model: Model,
): Promise<Record<'first' | 'picture' | 'blender' | 'server' | 'growth', number>> {
  const form = await formOf(model);
  await service.settle();
  const before = resetPeakMemory(service.pid);
  const start = performance.now();
  const session = await service.createSession(form);
  const images = [await session.picture(angle(0))];
  const first = performance.now() - start;

  await queriesFor(session);
  await service.settle();
  const picture = await medianTime(NEW_PICTURES, async (round) => images.push(await session.picture(angle(round + 1))));
  const [blender, server] = [peakMemory(await session.blenderPid()), peakMemory(service.pid)];
  await session.delete();
  for (const image of images) await checkPicture(image, `A picture of ${model.name}`);
  return { first, picture, blender, server, growth: server - before };
}

async function firstAnswer({ service, baseline }: Bench, model: Model, label: string): Promise<Row> {
  const form = await formOf(model);
  await service.settle();
  const start = performance.now();
  const session = await service.createSession(form);
  const page = await session.call('list_elements');
  const ours = performance.now() - start;
  assert(parse<{ total: number }>(page).total > 0, `${model.name} has no elements.`);
  await session.delete();
  const { open } = await baseline.of(model);
  return { label, ours, baseline: open.time, target: model.megabytes > LARGE ? 30 : undefined };
}
