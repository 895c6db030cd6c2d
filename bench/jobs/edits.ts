import assert from 'node:assert/strict';
import type { Bench } from '../job.js';
import { HUGE } from '../models.js';
import { angle, checkPicture } from '../pictures.js';
import { duration, figure, type Row, type Table } from '../report.js';
import type { Session } from '../service.js';
import { median, repeated, timed } from '../timing.js';

const ROUNDS = 50;
const HISTORY = 1000;
const PICTURED_ROUNDS = 5;
/** "Does not grow", with room for the noise between two medians. */
const NO_GROWTH = 1.5;

/** Typed edits of the largest model. Each is on disk before its reply. */
export async function edits({ service, baseline, small, largest }: Bench): Promise<Table[]> {
  await service.settle();
  const plain = await baseline.ofLargest();
  const target = largest.megabytes > HUGE ? 30 : undefined;
  const onSmall = await service.withSession(small, async (session) => {
    return median(await repeated(ROUNDS, await propertyEditor(session)));
  });

  return service.withSession(largest, async (session) => {
    await session.picture(angle(0));
    await service.settle();
    const editOne = await propertyEditor(session);
    const fresh = summary(await repeated(ROUNDS, editOne));
    await repeated(HISTORY - ROUNDS, editOne);
    const late = median(await repeated(ROUNDS, editOne));

    const { global_ids, add, change, describe } = plain.edits;
    const editAll = (State: string): Promise<number> => timedEdit(session, global_ids, { Survey: { State } });
    const describeAll = (): Promise<Buffer> =>
      session.call('edit_elements', { global_ids, attributes: { Description: 'surveyed' } });
    const many: Row[] = [
      { label: 'Add a property set', ours: await editAll('added'), baseline: add, target: 2 },
      { label: 'Change its value', ours: await editAll('changed'), baseline: change, target: 2 },
      { label: 'Set an attribute', ours: await timed(describeAll), baseline: describe, target: 2 },
    ];

    await session.picture(angle(0));
    const reload = { baseline: plain.write + plain.open.time, target };
    const single: Row[] = [
      { label: 'One property, against the write', ...fresh, baseline: plain.write, target },
      { label: 'Create a wall and draw, against write and reopen', ...summary(await createWalls(session)), ...reload },
      { label: 'Delete an element and draw, likewise', ...summary(await deleteElements(session)), ...reload },
    ];
    const growth: Row[] = [
      { label: `${largest.label}, against ${small.label}`, ours: fresh.ours, baseline: onSmall, target: NO_GROWTH },
      { label: `After ${figure(HISTORY)} edits, against before`, ours: late, baseline: fresh.ours, target: NO_GROWTH },
    ];
    const count = figure(global_ids.length);
    return [
      { title: `One edit of ${largest.label}`, against: 'Plain way', ratio: 'speed-up', rows: single },
      { title: `An edit of ${count} elements of it`, against: 'Bare `ifcopenshell.api`', ratio: 'cost', rows: many },
      { title: 'One property edit, as model and history grow', against: 'Reference', ratio: 'cost', rows: growth },
    ];
  });
}

/** The first call pays for what is loaded on demand, which a median would hide. */
function summary(times: number[]): Pick<Row, 'ours' | 'note'> {
  return { ours: median(times), note: `the first ${duration(times[0] as number)}` };
}

/** Each call gives a property of one of ten elements a value that it has not had. */
async function propertyEditor(session: Session): Promise<() => Promise<number>> {
  const ids = (await session.elements('IfcElement')).slice(0, 10).map((element) => [element.global_id]);
  let made = 0;
  return () => timedEdit(session, ids[made % ids.length] as string[], { Review: { Mark: `R${made++}` } });
}

function timedEdit(session: Session, global_ids: string[], properties: object): Promise<number> {
  return timed(async () => {
    const { total } = await session.ask<{ total: number }>('edit_elements', { global_ids, properties });
    assert.equal(total, global_ids.length, 'An edit did not change each of its elements.');
  });
}

async function createWalls(session: Session): Promise<number[]> {
  const storey = (await session.elements('IfcBuildingStorey'))[0]?.global_id;
  return repeated(PICTURED_ROUNDS, (round) => {
    const wall = { kind: 'wall', storey, start: [0, round], end: [5, round], height: 3 };
    return editAndDraw(session, 'create_elements', { elements: [wall] });
  });
}

/** The model's own elements, from all over its list. */
async function deleteElements(session: Session): Promise<number[]> {
  return repeated(PICTURED_ROUNDS, async (round) => {
    const left = (await session.elements('IfcElement')).filter(({ ifc_class }) => ifc_class !== 'IfcOpeningElement');
    const element = left[Math.floor((left.length * round) / PICTURED_ROUNDS)];
    return editAndDraw(session, 'delete_elements', { global_ids: [element?.global_id] });
  });
}

async function editAndDraw(session: Session, tool: string, input: object): Promise<number> {
  const start = performance.now();
  const { created, changes } = await session.ask<{ created?: object[]; changes?: object[] }>(tool, input);
  const image = await session.picture(angle(0));
  const time = performance.now() - start;
  assert((created ?? changes)?.length, `${tool} changed nothing.`);
  await checkPicture(image, `The picture after ${tool}`);
  return time;
}
