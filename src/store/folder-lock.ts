import { createHash, randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { realpath, rm, symlink } from 'node:fs/promises';
import { connect, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import lockfile from 'proper-lockfile';
import { StartupError } from '../startup-error.js';

type Unlock = () => Promise<void>;

const SOCKET = 'server.sock';
const LONGEST_SOCKET_PATH = 100;
const STALE_MS = 4000;

/**
 * The holder listens on a socket in the folder. The system answers for it however long it is stalled or asleep, and
 * stops the moment that it dies. A lock file only keeps two servers from taking over a dead one's socket at once.
 */
export async function lockFolder(path: string): Promise<Unlock> {
  try {
    const release = await lockfile.lock(path, {
      lockfilePath: join(path, 'server.lock'),
      stale: STALE_MS,
      update: 1000,
      retries: { retries: (STALE_MS + 1500) / 100, factor: 1, minTimeout: 100 },
      // By default this throws, which would end a server for having been slow.
      onCompromised: () => {},
    });
    const unlockFile = (): Promise<void> => release().catch(() => {});
    const unlockSocket = await withAddress(path, listenAt).catch(async (error) => {
      if (error.code !== 'ELOCKED') return undefined;
      await unlockFile();
      throw error;
    });
    // On a file system without sockets, the lock file is the lock.
    if (!unlockSocket) return unlockFile;
    await unlockFile();
    return unlockSocket;
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    const cause =
      code === 'ELOCKED' ? 'is in use by another Bimyard server. Stop that' : `fails (${message}). Mend that`;
    throw new StartupError(`The data folder ${path} ${cause}, or name another folder with --data-dir.`);
  }
}

async function withAddress(path: string, use: (address: string) => Promise<Unlock>): Promise<Unlock> {
  if (process.platform === 'win32')
    return use(
      `\\\\.\\pipe\\bimyard-${createHash('sha256')
        .update(await realpath(path))
        .digest('hex')}`,
    );
  if (Buffer.byteLength(join(path, SOCKET)) <= LONGEST_SOCKET_PATH) return use(join(path, SOCKET));
  const shortcut = join(tmpdir(), `bimyard-${randomBytes(6).toString('hex')}`);
  await symlink(path, shortcut);
  return use(join(shortcut, SOCKET)).finally(() => rm(shortcut));
}

async function listenAt(address: string): Promise<Unlock> {
  const probe = connect(address);
  // Any other failure, such as the full backlog of a stalled holder, does not show that it has gone.
  const isFree = await once(probe, 'connect').then(
    () => false,
    ({ code }) => ['ENOENT', 'ECONNREFUSED', 'ENOTSOCK'].includes(code),
  );
  probe.destroy();
  if (!isFree) throw Object.assign(new Error('The folder is in use.'), { code: 'ELOCKED' });
  if (process.platform !== 'win32') await rm(address, { force: true });
  const server = createServer((visitor) => visitor.destroy()).unref();
  await once(server.listen(address), 'listening');
  return async () => void (await once(server.close(), 'close'));
}
