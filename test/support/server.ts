import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pino } from 'pino';
import { afterAll, beforeAll } from 'vitest';
import { ensureRuntime } from '../../src/runtime/runtime.js';
import { type Server, startServer } from '../../src/server.js';
import { DEFAULT_SETTINGS, type Settings } from '../../src/settings.js';
import { ROOT } from '../../src/store/keys.js';
import { openAtStart } from '../../src/tools/first-model.js';
import { Client } from './client.js';

const KEY = 'the-root-key-of-a-test';

/** A folder that lasts as long as the test file or the `describe` in which it is made. */
export function useFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), 'bimyard-test-'));
  afterAll(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** The real server in this process, with real Blenders and the sample building in the default session. */
export async function startTestServer(settings: Partial<Settings> & { dataDir: string }) {
  const runtime = await ensureRuntime(DEFAULT_SETTINGS.cacheDir, console.error);
  const log = pino({ level: process.env.BIMYARD_LOG_LEVEL ?? 'silent' });
  const server = await startServer(
    { ...DEFAULT_SETTINGS, port: 0, apiKey: KEY, ...settings },
    runtime,
    log,
    async (services) => {
      await openAtStart(services, ROOT, undefined);
    },
  );
  return { server, api: new Client(server.url, KEY) };
}

/** One such server for the test file or the `describe`. The fields are there once its tests run. */
export function useServer(settings: Partial<Settings> = {}) {
  const used = { dataDir: useFolder() } as {
    dataDir: string;
    server: Server;
    api: Client;
    sample: { name: string; bytes: Buffer };
  };
  beforeAll(async () => {
    Object.assign(used, await startTestServer({ dataDir: used.dataDir, ...settings }));
    used.sample = { name: 'sample.ifc', bytes: await used.api.download('sample.ifc') };
  });
  afterAll(() => used.server?.close());
  return used;
}
