import { join } from 'node:path';
import lockfile from 'proper-lockfile';
import { StartupError } from '../startup-error.js';

/** The holder renews the lock every second. One left by a killed server is taken over after this long. */
const STALE_MS = 4000;

export async function lockFolder(path: string): Promise<() => Promise<void>> {
  try {
    return await lockfile.lock(path, {
      lockfilePath: join(path, 'server.lock'),
      stale: STALE_MS,
      update: 1000,
      retries: { retries: (STALE_MS + 1500) / 100, factor: 1, minTimeout: 100 },
    });
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    const cause =
      code === 'ELOCKED' ? 'is in use by another Bimyard server. Stop that' : `fails (${message}). Mend that`;
    throw new StartupError(`The data folder ${path} ${cause}, or name another folder with --data-dir.`);
  }
}
