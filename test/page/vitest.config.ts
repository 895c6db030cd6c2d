import { defineConfig } from 'vitest/config';

// Apart from `npm test`, which needs only Node: these need Chromium.
export default defineConfig({
  test: {
    include: ['test/page/*.browser.ts'],
    testTimeout: 60_000,
    hookTimeout: 60_000,
    maxWorkers: 1,
    isolate: false,
    expect: { poll: { timeout: 20_000, interval: 25 } },
  },
});
