// Makes the README's pictures from the sample building, on the built server. It needs Chromium on PATH.
import { mkdir, mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import sharp from 'sharp';
import { type Server, startServer } from '../checks/server.js';
import { packageRoot } from '../src/package-root.js';
import { launchChromium } from './chromium.js';

const FOLDER = join(packageRoot, 'docs', 'images');
const MOST_BYTES = 150_000;

async function save(name: string, png: Buffer): Promise<void> {
  const { size } = await sharp(png).png({ palette: true, dither: 0, effort: 10 }).toFile(join(FOLDER, name));
  if (size > MOST_BYTES)
    throw new Error(`${name} has ${size} bytes, and a picture in the README at most ${MOST_BYTES}.`);
  console.error(`${name}: ${size} bytes`);
}

async function drawn(server: Server, shot: object): Promise<Buffer> {
  const input = { max_size: 1200, height: 800, format: 'png', inline: true, ...shot };
  const { image_base64 } = await server.request<{ image_base64: string }>(
    'POST',
    '/tools/get_viewport_screenshot',
    input,
  );
  return Buffer.from(image_base64, 'base64');
}

async function photographed({ url, key }: Server): Promise<Buffer> {
  const browser = await launchChromium();
  try {
    const page = await browser.newPage({ viewport: { width: 1280, height: 800 }, deviceScaleFactor: 1.5 });
    await page.goto(url);
    await page.getByLabel('API key').fill(key);
    await page.keyboard.press('Enter');
    await page.getByRole('button', { name: 'Front door', exact: true }).click();
    for (const key of ['ArrowRight', 'ArrowUp']) await page.getByRole('application').press(key);
    await page.getByRole('button', { name: 'Fade the rest' }).click();
    await page.mouse.move(0, 0);
    await page.locator('[aria-busy=true]').first().waitFor({ state: 'detached' });
    return await page.screenshot();
  } finally {
    await browser.close();
  }
}

await mkdir(FOLDER, { recursive: true });
const dataDir = await mkdtemp(join(tmpdir(), 'bimyard-pictures-'));
const server = await startServer(dataDir);
try {
  await save('plan.png', await drawn(server, { view: 'plan', storey: 'Ground Floor' }));
  await save(
    'coloured.png',
    await drawn(server, {
      storey: 'Ground Floor',
      azimuth: 30,
      elevation: 40,
      color_by: 'FireRating',
      draw_legend: true,
    }),
  );
  await server.request('POST', '/tools/edit_elements', {
    ifc_class: 'IfcDoor',
    properties: { Pset_DoorCommon: { FireRating: 'EI 60' } },
  });
  await save('page.png', await photographed(server));
} finally {
  await server.stop();
  await rm(dataDir, { recursive: true, force: true });
}
