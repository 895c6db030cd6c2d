import type { Browser, Page } from 'playwright-core';
import sharp from 'sharp';
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';
import { launchChromium } from '../../scripts/chromium.js';
import type { Client } from '../support/client.js';

/** A person at the page. */
export class Visitor {
  /** The inputs of each picture that the page has asked for. */
  readonly shots = [];

  constructor(readonly page: Page) {
    page.on('request', (request) => request.url().endsWith('/screenshot') && this.shots.push(request.postDataJSON()));
  }

  button(name: string) {
    return this.page.getByRole('button', { name, exact: true });
  }

  panel(name: string) {
    return this.page.getByRole('region', { name, exact: true });
  }

  get view() {
    return this.page.getByRole('application');
  }

  sees(text: string | RegExp, panel?: string) {
    return (panel ? this.panel(panel) : this.page).getByText(text).filter({ visible: true }).first().waitFor();
  }

  names() {
    return this.panel('Elements').locator('tbody button').allTextContents();
  }

  async search(text: string) {
    await this.page.getByLabel('Search elements').fill(text);
    await this.settled();
  }

  async giveKey(key: string) {
    await this.page.getByLabel('API key').fill(key);
    await this.page.keyboard.press('Enter');
  }

  /** Until the picture is there, and nothing is on its way. */
  async settled() {
    await this.page.waitForFunction(
      () =>
        document.querySelector<HTMLImageElement>('.surface img')?.complete &&
        !document.querySelector('[aria-busy=true]'),
    );
  }

  /** Red, green and blue of the picture that the page shows. */
  async pixels() {
    await this.settled();
    const url = await this.view.locator('img').evaluate((image: HTMLImageElement) => {
      const { naturalWidth: width, naturalHeight: height } = image;
      const canvas = Object.assign(document.createElement('canvas'), { width, height });
      canvas.getContext('2d').drawImage(image, 0, 0);
      return canvas.toDataURL();
    });
    return sharp(Buffer.from(url.split(',')[1], 'base64'))
      .removeAlpha()
      .raw()
      .toBuffer({ resolveWithObject: true });
  }

  /** The part of the picture that is in the colour of a highlight. */
  async highlighted() {
    const { data, info } = await this.pixels();
    let found = 0;
    for (let at = 0; at < data.length; at += info.channels)
      if (data[at] > 120 && data[at] > 3 * data[at + 1] && data[at + 2] > data[at + 1]) found++;
    return found / (info.width * info.height);
  }

  async drop(name: string, bytes: Buffer) {
    const dataTransfer = await this.page.evaluateHandle(
      ([name, text]) => {
        const transfer = new DataTransfer();
        transfer.items.add(new File([text], name));
        return transfer;
      },
      [name, bytes.toString()],
    );
    await this.page.dispatchEvent('body', 'dragenter', { dataTransfer });
    await this.sees('Drop an IFC file');
    await this.page.dispatchEvent('body', 'drop', { dataTransfer });
  }

  /** Holds back the requests to an address until the result is called. */
  async hold(pattern: string) {
    let release: () => void;
    const released = new Promise<void>((resolve) => (release = resolve));
    await this.page.route(pattern, async (route) => {
      await released;
      await route.continue();
    });
    return release;
  }
}

/** One tab for the file, since a new one is slow. Each visit starts afresh, and fails its test on a script error or a foreign request. */
export function useBrowser() {
  let browser: Browser;
  let page: Page;
  beforeAll(async () => {
    browser = await launchChromium();
    page = await browser.newPage();
    page.setDefaultTimeout(20_000);
  });
  afterAll(() => browser?.close());

  const visit = async (url: string, viewport = { width: 1100, height: 680 }) => {
    const { origin } = new URL(url);
    const faults = [];
    page.on('pageerror', (error) => faults.push(error.message));
    page.on('console', (message) => /Content Security|Trusted/.test(message.text()) && faults.push(message.text()));
    page.on('request', (request) => new URL(request.url()).origin === origin || faults.push(request.url()));
    onTestFinished(async () => {
      await page.removeAllListeners();
      await page.unrouteAll({ behavior: 'ignoreErrors' });
      await page.evaluate(() => localStorage.clear());
      expect(faults).toEqual([]);
    });
    const visitor = new Visitor(page);
    await page.setViewportSize(viewport);
    await page.goto(url);
    return visitor;
  };

  /** Signed in with the client's key, at its session. */
  const visitAs = async ({ url, key, id = 'default' }: Client, viewport?: { width: number; height: number }) => {
    const visitor = await visit(`${url}/?session=${id}`, viewport);
    await visitor.giveKey(key);
    await visitor.settled();
    return visitor;
  };
  return { visit, visitAs };
}
