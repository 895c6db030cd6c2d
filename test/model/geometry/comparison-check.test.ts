import { expect, test } from 'vitest';
import { Comparison } from '../../../checks/comparison.js';
import { referenceFor } from '../../../checks/reference.js';
import { ensureRuntime } from '../../../src/runtime/runtime.js';
import { DEFAULT_SETTINGS } from '../../../src/settings.js';
import { useMesher } from './packs.js';
import { box, placed, TinyIfc } from './tiny-ifc.js';

const ifc = new TinyIfc();
const storeyGuid = ifc.guid();
const storey = ifc.add(`IFCBUILDINGSTOREY(${storeyGuid},$,'Ground',$,$,$,$,$,$,0.)`);
const wall = ifc.element(box(4, 2, 3), placed(10, 0, 0), 'IFCWALL');
const wallGuid = String(ifc).match(/IFCWALL\('(\d+)'/)[1];
ifc.add(`IFCRELCONTAINEDINSPATIALSTRUCTURE(${ifc.guid()},$,$,$,(#${wall}),${storey})`);
const set = ifc.add(`IFCELEMENTQUANTITY(${ifc.guid()},$,'Sizes',$,$,(<IFCQUANTITYLENGTH('Length',$,$,4.,$)>))`);
ifc.add(`IFCRELDEFINESBYPROPERTIES(${ifc.guid()},$,$,$,(#${wall}),${set})`);

const path = useMesher().save(ifc);
const reference = await referenceFor(path, await ensureRuntime(DEFAULT_SETTINGS.cacheDir, console.error), `${path}.d`);

/** The differences that the check finds in a server whose answers are right, but for the one fault given. */
async function differencesWith(fault: (answers) => void) {
  const bounds = { min: [8, -1, 0], max: [12, 1, 3] };
  const answers = {
    wall: { name: 'wall', ifc_class: 'IfcWall', global_id: wallGuid, location: [10, 0, 0], bounds },
    sets: { Sizes: { Length: 4, id: Number(set.slice(1)) } },
    walls: 1,
    sum: 4,
    storeyKey: 'Ground',
    isInStorey: true,
  };
  fault(answers);
  const ground = { name: 's', ifc_class: 'IfcBuildingStorey', global_id: storeyGuid.slice(1, -1), location: [0, 0, 0] };
  const IfcWall = { count: 1, quantities: { Length: { sum: answers.sum, elements: 1 } } };
  const tools = {
    get_ifc_project_info: () => ({ entity_counts: { IfcWall: answers.walls } }),
    list_elements: (input) => ({
      elements: input.storey ? [answers.wall].filter(() => answers.isInStorey) : [ground, answers.wall],
      total: /^Ifc(Root|Object|Product)/.test(input.ifc_class) ? 2 : 1,
    }),
    get_psets: () => ({ results: [{}, answers.sets].map((sets) => ({ property_sets: {}, quantity_sets: sets })) }),
    get_quantities: () => ({
      classes: { IfcWall, IfcBuildingStorey: { count: 1, quantities: {} } },
      by_storey: { [answers.storeyKey]: { IfcWall } },
    }),
  };
  const comparison = new Comparison(reference, async (name, input) => tools[name](input));
  await comparison.run();
  return comparison.differences;
}

test('the check of models passes right answers', async () => {
  expect(await differencesWith(() => {})).toEqual([]);
});

test.for<[string, (answers) => unknown]>([
  ['class of', ({ wall }) => Object.assign(wall, { ifc_class: 'IfcSlab' })],
  ['location of', ({ wall }) => wall.location.splice(0, 1, 10.001)],
  ['box of', ({ wall }) => wall.bounds.max.splice(2, 1, 3.03)],
  ['box of', ({ wall }) => Object.assign(wall, { bounds: null })],
  ['count of', (answers) => answers.walls++],
  ['storey', (answers) => Object.assign(answers, { isInStorey: false })],
  ['quantity_sets of', ({ sets }) => Object.assign(sets.Sizes, { Length: '4' })],
  ['quantity_sets of', ({ sets }) => Object.assign(sets, { Extra: {} })],
  ['totals ›', (answers) => Object.assign(answers, { sum: 4.001 })],
  ['totals by storey', (answers) => Object.assign(answers, { storeyKey: '(no storey)' })],
])('the check of models finds a fault in "%s"', async ([subject, fault]) => {
  expect((await differencesWith(fault))[0]).toMatch(new RegExp(`^${subject}`));
});
