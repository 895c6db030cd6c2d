import { hash, randomBytes, randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import PQueue from 'p-queue';
import writeFileAtomic from 'write-file-atomic';
import { type Caller, SCOPES } from '../policy/access.js';
import { Problem } from '../problem.js';
import { syncFolder } from './blobs.js';
import type { DataFolder } from './data-folder.js';

export const ROOT_KEY_FILE = 'api-key';
export const ROOT: Caller = { name: 'root', owner: 'root', scopes: SCOPES, callsPerMinute: null, maxSessions: null };

export interface StoredKey extends Caller {
  id: string;
  createdAt: string;
  /** A key is 256 random bits, so a fast hash is as safe as a slow one. */
  sha256: string;
}

/** The server's own key, and those that an admin has made. Only their hashes are stored. */
export class Keys {
  private readonly writes = new PQueue({ concurrency: 1 });

  private constructor(
    private readonly data: DataFolder,
    private readonly rootHash: string,
    private byHash: Map<string, StoredKey>,
  ) {}

  static async open(data: DataFolder, rootKey: string | undefined): Promise<Keys> {
    const path = join(data.path, 'keys.json');
    const stored: StoredKey[] = existsSync(path) ? JSON.parse(await readFile(path, 'utf8')) : [];
    return new Keys(data, hash('sha256', rootKey ?? (await data.secret(ROOT_KEY_FILE))), indexed(stored));
  }

  /** Hashes are compared, so the time that it takes says nothing about a key. */
  identify(key: string): Caller | undefined {
    const digest = hash('sha256', key);
    return digest === this.rootHash ? ROOT : this.byHash.get(digest);
  }

  list(): StoredKey[] {
    return [...this.byHash.values()];
  }

  async make(caller: Caller): Promise<{ stored: StoredKey; key: string }> {
    const key = `bim_${randomBytes(32).toString('base64url')}`;
    const stored = { ...caller, id: randomUUID(), createdAt: new Date().toISOString(), sha256: hash('sha256', key) };
    await this.update((keys) => [...keys, stored]);
    return { stored, key };
  }

  revoke(id: string): Promise<void> {
    return this.update((keys) => {
      if (keys.some((key) => key.id === id)) return keys.filter((key) => key.id !== id);
      throw new Problem('not_found', `There is no key with the id "${id}".`, 'GET /keys lists them.');
    });
  }

  private update(change: (keys: StoredKey[]) => StoredKey[]): Promise<void> {
    return this.writes.add(async () => {
      const keys = change(this.list());
      await writeFileAtomic(join(this.data.path, 'keys.json'), JSON.stringify(keys, null, 2), { mode: 0o600 });
      await syncFolder(this.data.path);
      this.byHash = indexed(keys);
    });
  }
}

function indexed(keys: StoredKey[]): Map<string, StoredKey> {
  return new Map(keys.map((key) => [key.sha256, key]));
}
