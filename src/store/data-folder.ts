import { createHash, randomBytes, randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, readFile, rename, rm } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { remembered } from '../memo.js';
import { StartupError } from '../startup-error.js';
import { lockFolder } from './folder-lock.js';

export const FORMAT_VERSION = 1;

/** The layout of the folder that holds all durable state. One server at a time has it open. */
export class DataFolder {
  /** Emptied at every start. */
  readonly scratch: string;
  isOpen = true;

  private constructor(
    readonly path: string,
    private readonly unlock: () => Promise<void>,
  ) {
    this.scratch = join(path, 'bimyard-scratch');
  }

  static async open(given: string): Promise<DataFolder> {
    const path = resolve(given);
    await mkdir(path, { recursive: true, mode: 0o700 }).catch((error: Error) => {
      throw new StartupError(`The data folder cannot be made: ${error.message}. Name another with --data-dir.`);
    });
    const folder = new DataFolder(path, await lockFolder(path));
    try {
      await folder.checkFormat();
      await rm(folder.scratch, { recursive: true, force: true });
      await mkdir(folder.scratch, { mode: 0o700 });
      return folder;
    } catch (error) {
      await folder.unlock();
      throw error;
    }
  }

  sessionsOf(owner: string): string {
    return join(this.path, 'sessions', folderNameOf(owner));
  }

  /** A random secret that is made once and kept where only this user can read it. */
  async secret(name: string): Promise<string> {
    const path = join(this.path, name);
    if (!existsSync(path)) await writeFileAtomic(path, `${randomBytes(32).toString('base64url')}\n`, { mode: 0o600 });
    const secret = (await readFile(path, 'utf8')).trim();
    if (!secret) throw new StartupError(`${path} is empty. Delete it, and a new secret will be made.`);
    return secret;
  }

  /** Moves a folder away in one step before deleting it, so that a crash cannot leave half of it in use. */
  async discard(path: string): Promise<void> {
    const bin = join(this.scratch, `deleted-${randomUUID()}`);
    await rename(path, bin);
    await rm(bin, { recursive: true, force: true });
  }

  async close(): Promise<void> {
    this.isOpen = false;
    await rm(this.scratch, { recursive: true, force: true });
    await this.unlock();
  }

  private async checkFormat(): Promise<void> {
    const path = join(this.path, 'format.json');
    if (!existsSync(path)) await writeFileAtomic(path, `${JSON.stringify({ version: FORMAT_VERSION })}\n`);
    const version = await readFile(path, 'utf8')
      .then((text) => JSON.parse(text).version)
      .catch((error: Error) => {
        throw new StartupError(`${path} cannot be read (${error.message}). Put it back, or name another --data-dir.`);
      });
    if (version !== FORMAT_VERSION) {
      throw new StartupError(
        `The data folder ${this.path} has format ${version}, and this Bimyard reads format ${FORMAT_VERSION}. ` +
          'Upgrade Bimyard, or name another folder with --data-dir.',
      );
    }
  }
}

const folderNames = new Map<string, string>();

/** An owner's name is anyone's text, so its hash stands for it on disk. */
export function folderNameOf(owner: string): string {
  return remembered(folderNames, owner, () => createHash('sha256').update(owner).digest('hex').slice(0, 32));
}
