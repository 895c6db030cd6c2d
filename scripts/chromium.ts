import { type Browser, chromium } from 'playwright-core';
import which from 'which';

/** The Chromium on PATH, headless. Playwright itself turns off its background networking, updates and sync. */
export async function launchChromium(): Promise<Browser> {
  const executablePath = await which('chromium', { nothrow: true });
  if (!executablePath)
    throw new Error('There is no chromium on PATH. Install it: on Debian, apt-get install chromium.');
  return chromium.launch({ executablePath, args: ['--disable-gpu', '--disable-quic'] });
}
