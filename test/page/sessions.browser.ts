import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { signInLink } from '../../src/routes/sign-in.js';
import { useServer } from '../support/server.js';
import { useBrowser } from './visitor.js';

const used = useServer();
const { visit, visitAs } = useBrowser();

const downloadWith = async (user, label) => {
  const started = user.page.waitForEvent('download');
  await user.button(label).click();
  const download = await started;
  return { name: download.suggestedFilename(), text: readFileSync(await download.path(), 'utf8') };
};

test('the printed link signs in once, and after that the page asks for a key', async () => {
  const link = signInLink(used.server.services, used.api.url);
  const user = await visit(link);
  await user.sees('Sample house');
  expect(user.page.url()).toBe(`${used.api.url}/`);
  await user.page.reload();
  await user.button('Sign out').click();

  await user.page.goto(link);
  await user.sees('This sign-in link has been used');
  await user.giveKey('not a key');
  await user.sees('The key is not known');
  await user.page.goto(signInLink(used.server.services, used.api.url));
  await user.sees('Sample house');
});

test('a key that only reads gets no editing controls, and is signed out once it is revoked', async () => {
  const user = await visitAs(await used.api.withKey({ name: 'reader', scopes: ['read'] }));
  await user.sees('Read-only');
  expect(await user.page.getByRole('button', { name: /Undo|Restore|Open a file/ }).count()).toBe(0);
  expect((await downloadWith(user, 'Download last saved')).text).toBe(used.sample.bytes.toString());

  const { keys } = (await used.api.http('get', '/keys')).body;
  await used.api.http('delete', `/keys/${keys.find(({ name }) => name === 'reader').id}`).expect(204);
  await user.page.getByLabel('Search elements').fill('wall');
  await user.sees('has been revoked');
});

test('a dropped file becomes a session, with progress on the way, and a bad one is explained', async () => {
  const user = await visitAs(used.api);
  await user.drop('notes.ifc', Buffer.from('Not a model'));
  await user.page.getByRole('dialog', { name: 'The file was not opened' }).getByRole('alert').waitFor();
  await user.button('Close').click();

  const release = await user.hold('**/sessions');
  await user.drop('住宅.ifc', used.sample.bytes);
  await user.page.getByRole('dialog', { name: 'Opening 住宅.ifc' }).getByRole('progressbar').waitFor();
  release();
  await expect.poll(() => user.page.title()).toBe('住宅.ifc · Bimyard');
  const id = new URL(user.page.url()).searchParams.get('session');
  expect((await used.api.http('get', `/sessions/${id}`)).body.file).toBe('住宅.ifc');

  await user.page.getByLabel('Session').selectOption('default');
  await expect.poll(() => user.page.title()).toBe('sample.ifc · Bimyard');
  await user.page.goBack();
  await expect.poll(() => user.page.title()).toBe('住宅.ifc · Bimyard');
  await used.api.http('delete', `/sessions/${id}`).expect(204);
  await user.sees('There is no such session');
});

test('a read-only session without a model says so, and offers no undo', async () => {
  const user = await visitAs(await used.api.session({ read_only: true }));
  await user.sees('No IFC model is open', 'Structure');
  await user.sees('No elements', 'Elements');
  await user.sees('Read-only');
  expect(await user.button('Undo').count()).toBe(0);
});

test("another client's edits appear, and can be downloaded, undone and restored", async () => {
  const agent = await used.api.withKey({ name: 'agent', scopes: ['edit'] });
  const user = await visitAs(used.api);
  await user.button('Main roof').click();
  expect(await user.highlighted()).toBeGreaterThan(0.03);

  await agent.call('edit_elements', { names: ['IfcRoof/Main roof'], attributes: { Name: 'Thatch' } });
  await user.sees('Thatch', 'Properties');
  await user.sees(/· agent/, 'Revisions');
  const { name, text } = await downloadWith(user, 'Download');
  expect([name, text.includes("'Thatch'")]).toEqual(['sample.ifc', true]);
  expect(await used.api.download('sample.ifc')).toEqual(used.sample.bytes);

  await agent.call('delete_elements', { names: ['IfcRoof/Thatch'] });
  await user.sees('It is no longer in the model');
  expect(await user.highlighted()).toBe(0);

  await user.button('Undo').click();
  await user.sees('Thatch', 'Elements');
  expect(await user.highlighted()).toBeGreaterThan(0.03);
  await user.button('Undo').click();
  await user.sees('Main roof', 'Elements');
  await user.panel('Revisions').getByText('Edit elements').hover();
  await user.button('Restore revision 2').click();
  await user.sees('Thatch', 'Elements');

  await agent.call('new_project');
  await user.sees('There is nothing to draw here.', 'Picture');
  await agent.call('restore', { revision: 1 });
});

test('the page catches up after its stream has been down', async () => {
  const user = await visitAs(used.api);
  await user.page.route('**/events', (route) => route.abort());
  used.server.app.server.closeAllConnections();
  await user.sees('Reconnecting…');
  const { revision } = await used.api.call('edit_elements', { ifc_class: 'IfcBeam', attributes: { Name: 'Missed' } });
  await user.page.unroute('**/events');
  await user.sees(`Live · revision ${revision}`);
  await user.sees('Missed', 'Elements');
});

test("the gallery's address opens it, and a picture appears as it is shown", async () => {
  const user = await visit((await used.api.call('gallery')).url);
  await user.giveKey(used.api.key);
  await user.sees('No pictures yet');
  await used.api.call('show', { label: 'As <b>built</b>', width: 320, height: 180 });
  await user.page.getByAltText('As <b>built</b>').click();
  const enlarged = user.page.getByRole('dialog').getByRole('img');
  await expect.poll(() => enlarged.evaluate((image: HTMLImageElement) => image.naturalWidth)).toBe(320);
  await user.page.keyboard.press('Escape');

  await user.page.getByRole('link', { name: 'Model' }).click();
  await used.api.call('show', { width: 64, height: 64 });
  await user.page.getByRole('link', { name: 'Gallery 1 new' }).waitFor();
});

test('names that hold HTML or Japanese stay text', async () => {
  const name = '<img src=x onerror=alert(1)> 外壁';
  const storey = '<script>alert(2)</script> 1階';
  const properties = { '<i>仕様</i>': { '<b>耐火</b>': '<u>一時間</u>' } };
  await used.api.call('edit_elements', { names: ['IfcRoof/Main roof'], attributes: { Name: name }, properties });
  await used.api.call('edit_elements', { names: ['IfcBuildingStorey/First Floor'], attributes: { Name: storey } });
  const user = await visitAs(used.api);
  await user.page.getByRole('treeitem', { name: storey }).click();
  await user.search('外壁');
  await user.button(name).click();
  for (const text of [name, '<i>仕様</i>', '<b>耐火</b>', '<u>一時間</u>']) await user.sees(text, 'Properties');
  await user.button('Colour by <i>仕様</i>.<b>耐火</b>').click();
  await user.page.getByLabel('Legend').getByText('<u>一時間</u>').waitFor();
  expect(await user.page.locator('#app :is(script, i, b, u, [onerror])').count()).toBe(0);
});
