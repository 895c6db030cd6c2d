import { afterAll, beforeAll } from 'vitest';
import { type Server, startServer } from '../../checks/server.js';
import { Client } from '../support/client.js';
import { useFolder } from '../support/server.js';

/** The built server as a process of its own, so that it can be killed. Its default session may run code. */
export function useChildServer(options: string[]) {
  const start = async () => {
    used.server = await startServer(used.dataDir, ['--allow-exec', '--allow-unconfined-exec', ...options]);
    used.api = new Client(used.server.url, used.server.key);
  };
  const used = {
    dataDir: useFolder(),
    server: undefined as Server,
    api: undefined as Client,
    async killAndRestart() {
      await used.server.stop('SIGKILL');
      await start();
    },
    /** Resolves once the server has noticed. */
    async killBlender() {
      const { pid } = await used.api.info();
      if (!pid) return;
      try {
        process.kill(pid, 'SIGKILL');
      } catch {
        // It has just ended by itself.
      }
      while ((await used.api.info()).pid === pid);
    },
  };
  beforeAll(async () => {
    await start();
    await used.api.http('patch', used.api.path).send({ allow_exec: true }).expect(200);
  });
  afterAll(() => used.server?.stop());
  return used;
}
