import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { DataFolder } from '../../src/store/data-folder.js';
import { useFolder } from '../support/server.js';

const root = useFolder();

it.each([
  ['short', 'short'],
  ['long', 'a folder with a long name '.repeat(6).trim()],
])('lets one holder at a time have a folder with a %s path', async (_, name) => {
  const path = join(root, name);
  const tries = await Promise.allSettled([1, 2, 3].map(() => DataFolder.open(path)));
  const holders = tries.flatMap((each) => each.value ?? []);
  expect(holders).toHaveLength(1);
  expect(tries.find((each) => each.reason).reason.message).toMatch(/in use by another Bimyard server/);
  expect(existsSync(holders[0].scratch)).toBe(true);
  await holders[0].close();
  await (await DataFolder.open(path)).close();
});

it.each([
  ['{"version": 2}', /has format 2, and this Bimyard reads format 1/],
  ['{"vers', /format.json cannot be read/],
])('refuses the format %s, and leaves the folder alone', async (text, message) => {
  const path = join(root, `format-${text.length}`);
  mkdirSync(path);
  writeFileSync(join(path, 'format.json'), text);
  await expect(DataFolder.open(path)).rejects.toThrow(message);
  await expect(DataFolder.open(path)).rejects.toThrow(message);
  expect(readFileSync(join(path, 'format.json'), 'utf8')).toBe(text);
});
