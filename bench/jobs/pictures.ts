import type { Bench } from '../job.js';
import { LARGE } from '../models.js';
import { angle, checkPicture } from '../pictures.js';
import { duration, type Row, type Table } from '../report.js';
import type { Session } from '../service.js';
import { interleaved, timed } from '../timing.js';

const ROUNDS = 11;

/** Each round asks for a picture that has not been drawn before. */
const KINDS: Record<string, (round: number) => object> = {
  plan: (round) => ({ view: 'plan', cut_height: 1.2 + round / 100 }),
  highlight: (round) => ({ ...angle(round), highlight: { ifc_class: ['IfcDoor', 'IfcWall'][round % 2] }, ghost: true }),
  recolouring: (round) => ({ ...angle(round), color_by: ['type', 'storey', 'size.z'][round % 3], draw_legend: true }),
};

export async function pictures({ service, models, largest, progress }: Bench): Promise<Table[]> {
  const rows: Row[] = [];
  for (const model of models.filter((each) => each.megabytes > LARGE || each === largest)) {
    progress(model.label);
    rows.push(...(await service.withSession(model, (session) => measure(session, model.label))));
  }
  return [{ title: 'Plans, highlights and colours', against: 'A plain shot', ratio: 'cost', rows }];
}

async function measure(session: Session, label: string): Promise<Row[]> {
  let plainShots = 0;
  const plain = (): Promise<Buffer> => session.picture(angle(plainShots++));
  await plain();
  const rows: Row[] = [];
  for (const [kind, options] of Object.entries(KINDS)) {
    const images: Buffer[] = [];
    const first = await timed(() => session.picture(options(ROUNDS)));
    const times = await interleaved(ROUNDS, async (round) => images.push(await session.picture(options(round))), plain);
    for (const image of images) await checkPicture(image, `A ${kind} of ${label}`);
    rows.push({ label: `${label}: ${kind}`, ...times, target: 2, note: `the session's first: ${duration(first)}` });
  }
  return rows;
}
