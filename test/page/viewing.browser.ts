import { join } from 'node:path';
import { execa } from 'execa';
import sharp from 'sharp';
import { expect, test } from 'vitest';
import { useFolder, useServer } from '../support/server.js';
import { useBrowser } from './visitor.js';

const used = useServer();
const { visitAs } = useBrowser();
const folder = useFolder();

test('the tree and the search narrow the table', async () => {
  const user = await visitAs(used.api);
  await user.sees('Sample house', 'Project');
  await user.page.getByRole('treeitem', { name: 'First Floor' }).click();
  await user.search('door');
  const { elements } = await used.api.call('list_elements', { storey: 'First Floor', name_contains: 'door' });
  expect(elements.length).toBeGreaterThan(1);
  expect(await user.names()).toEqual(elements.map(({ name }) => name.split('/')[1]));

  await user.search(elements[0].global_id);
  expect(await user.names()).toEqual([elements[0].name.split('/')[1]]);
  await user.search('zeppelin');
  await user.sees('Nothing in First Floor matches “zeppelin”');
});

test('a click in the picture or the table highlights an element and shows its properties', async () => {
  const user = await visitAs(used.api);
  expect(await user.highlighted()).toBe(0);
  const { width, height } = await user.view.boundingBox();
  await user.view.click({ position: { x: width / 2, y: height * 0.35 } });
  await user.sees('Main roof', 'Properties');
  await user.sees('REI 30', 'Properties');
  expect(await user.highlighted()).toBeGreaterThan(0.03);

  // It is inside the house, so it can be seen only through the rest.
  await user.button('Cross partition').first().click();
  await user.sees('Pset_WallCommon', 'Properties');
  const whole = await user.highlighted();
  expect(whole).toBeGreaterThan(0.005);
  await user.button('Zoom to it').click();
  expect(await user.highlighted()).toBeGreaterThan(3 * whole);

  await user.button('Clear the selection').click();
  expect(await user.highlighted()).toBe(0);
});

test('while a frame is on its way, a drag asks for nothing, and then only for the newest camera', async () => {
  const user = await visitAs(used.api);
  const { mouse } = user.page;
  const { x, y, width } = await user.view.boundingBox();
  const release = await user.hold('**/screenshot');
  user.shots.length = 0;
  await mouse.move(x + 100, y + 100);
  await mouse.down();
  await mouse.move(x + 100 + width / 3, y + 100, { steps: 20 });
  await mouse.up();
  await user.page.locator('.dragging').waitFor({ state: 'detached' });
  expect(user.shots).toHaveLength(1);
  release();
  await user.settled();
  expect(user.shots).toHaveLength(2);
  expect(user.shots[1].azimuth).toBeCloseTo(-45, 0);
  expect(await user.panel('Properties').count()).toBe(0);

  await mouse.wheel(0, -400);
  await expect.poll(() => user.shots.at(-1).zoom).toBe(2);
});

test('zooming keeps what is under the pointer there', async () => {
  const user = await visitAs(used.api);
  await user.button('Plan').click();
  await user.settled();
  const { x, y, width, height } = await user.view.boundingBox();
  const at = { x: Math.round(width * 0.62), y: Math.round(height * 0.3) };
  const pointAt = async () =>
    (await used.api.call('pick', { ...user.shots.at(-1), x: at.x / width, y: at.y / height })).point;
  const before = await pointAt();
  await user.page.mouse.move(x + at.x, y + at.y);
  await user.page.mouse.wheel(0, -800);
  await expect.poll(() => user.shots.at(-1).zoom).toBe(4);
  const after = await pointAt();
  expect(Math.hypot(after[0] - before[0], after[1] - before[1])).toBeLessThan(0.15);
});

test('a plan is coloured by a property, and its curl line gives the same picture', async () => {
  const user = await visitAs(used.api);
  await user.button('Plan').click();
  await user.page.getByAltText('Plan of Ground Floor').waitFor();
  const colorBy = async (key) => {
    await user.page.getByLabel('Colour by', { exact: true }).selectOption({ label: 'Colour by a property…' });
    await user.page.getByLabel('Property, quantity or attribute').fill(key);
    await user.page.keyboard.press('Enter');
  };
  await colorBy('Nonsense');
  await user.sees('Nothing in the model has a value for "Nonsense".', 'Picture');

  await colorBy('Pset_WallCommon.IsExternal');
  await user.settled();
  await expect.poll(() => user.page.getByLabel('Legend').getByRole('listitem').allTextContents()).toContain('true4');

  await user.button('Show the curl line for the picture').click();
  const line = await user.page.getByRole('dialog').locator('pre').textContent();
  expect(line).not.toContain(used.api.key);
  await execa(line, { shell: true, cwd: folder, env: { BIMYARD_API_KEY: used.api.key } });
  const saved = await sharp(join(folder, 'view.png')).removeAlpha().raw().toBuffer();
  expect(saved.equals((await user.pixels()).data)).toBe(true);
});

test("the table's curl line survives quotes and dollars in a search", async () => {
  const user = await visitAs(used.api);
  await user.search(`it's "$HOME"`);
  await user.button('Show the curl line for the elements').click();
  const line = await user.page.getByRole('dialog').locator('pre').textContent();
  const { stdout } = await execa(`curl() { printf '%s\\n' "$@"; }; ${line}`, { shell: true });
  expect(JSON.parse(stdout.split('\n').at(-1)).name_contains).toBe(`it's "$HOME"`);
});

test('it works by keyboard alone', async () => {
  const user = await visitAs(used.api);
  const { keyboard } = user.page;
  const tabTo = async (target) => {
    for (let presses = 0; presses < 60; presses++) {
      await keyboard.press('Tab');
      if (await target.and(user.page.locator(':focus')).count()) return;
    }
    throw new Error(`Tab does not reach ${target}`);
  };
  const press = async (...keys) => {
    for (const key of keys) await keyboard.press(key);
    await user.settled();
  };
  await tabTo(user.view);
  await press('ArrowLeft', '+');
  expect(user.shots.at(-1)).toMatchObject({ azimuth: 60, zoom: 1.4 });
  await press('Enter');
  await user.panel('Properties').waitFor();
  await press('Escape');

  await tabTo(user.panel('Elements').locator('tbody button'));
  const third = (await user.names())[2];
  await press('ArrowDown', 'ArrowDown', 'Enter');
  await user.sees(third, 'Properties');

  await tabTo(user.page.getByRole('treeitem'));
  await press('End', 'ArrowUp', 'ArrowRight', 'Enter');
  await user.sees('in Ground Floor', 'Elements');
  await press('ArrowDown', 'Enter');
  await user.sees('IfcSpace', 'Properties');
});

test('a window of 390 pixels shows everything without scrolling sideways', async () => {
  const user = await visitAs(used.api, { width: 390, height: 800 });
  await user.view.click();
  await user.panel('Properties').waitFor();
  await user.page.getByLabel('Colour by', { exact: true }).selectOption('type');
  await user.page.getByLabel('Legend').waitFor();
  for (const name of ['Picture', 'Properties', 'Elements', 'Structure', 'Revisions']) {
    const { width, height } = await user.panel(name).boundingBox();
    expect([name, width, height > 100]).toEqual([name, 390, true]);
  }
  expect(await user.page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
});

test('a slow call shows that it is loading, and a failed one can be tried again', async () => {
  const user = await visitAs(used.api);
  const release = await user.hold('**/screenshot');
  await user.page.route('**/list_elements', (route) => route.abort(), { times: 1 });
  await user.page.reload();
  await user.sees('Loading…', 'Picture');
  await user.sees('The server did not answer.', 'Elements');
  release();
  await user.button('Try again').click();
  await user.settled();
  expect(await user.names()).toContain('Main roof');
});
