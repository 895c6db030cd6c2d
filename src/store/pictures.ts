import { createHmac, randomUUID, timingSafeEqual } from 'node:crypto';
import { mkdir, readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { LRUCache } from 'lru-cache';
import { Problem } from '../problem.js';
import { MEBIBYTE } from '../settings.js';
import type { DataFolder } from './data-folder.js';

export const LINK_SECONDS = 3600;
/** Past this, the oldest links stop working early. */
const BUDGET_BYTES = 1024 * MEBIBYTE;
const DISK_BLOCK_BYTES = 4096;
const SWEEP_MS = 60_000;

/** Pictures behind signed links. A picture's name starts with the second at which it expires. */
export class PictureLinks {
  private readonly sweeper: NodeJS.Timeout;
  private readonly recent = new LRUCache<string, true>({
    maxSize: BUDGET_BYTES,
    dispose: (_kept, name) => void rm(join(this.folder, name), { force: true }).catch(() => {}),
  });

  private constructor(
    private readonly folder: string,
    private readonly secret: string,
  ) {
    // What one sweep cannot remove, the next will.
    this.sweeper = setInterval(() => this.sweep().catch(() => {}), SWEEP_MS).unref();
  }

  static async open(data: DataFolder): Promise<PictureLinks> {
    const folder = join(data.path, 'linked-pictures');
    await mkdir(folder, { recursive: true, mode: 0o700 });
    return new PictureLinks(folder, await data.secret('link-secret'));
  }

  /** Gives the path and query of the link. */
  async add(image: Buffer, extension: string): Promise<string> {
    const name = `${Math.floor(Date.now() / 1000) + LINK_SECONDS}-${randomUUID()}.${extension}`;
    await writeFile(join(this.folder, name), image);
    this.recent.set(name, true, { size: Math.max(image.length, DISK_BLOCK_BYTES) });
    return `/pictures/${name}?signature=${this.sign(name)}`;
  }

  async read(name: string, signature: string): Promise<Buffer> {
    const [expected, given] = [Buffer.from(this.sign(name)), Buffer.from(signature)];
    const isValid = expected.length === given.length && timingSafeEqual(expected, given) && !hasExpired(name);
    const image = isValid && (await readFile(join(this.folder, name)).catch(() => undefined));
    if (image) return image;
    throw new Problem('link_expired', 'This picture link has expired, or was altered.', 'Take the picture again.');
  }

  private async sweep(): Promise<void> {
    for (const name of (await readdir(this.folder)).filter(hasExpired)) {
      if (!this.recent.delete(name)) await rm(join(this.folder, name));
    }
  }

  close(): void {
    clearInterval(this.sweeper);
  }

  private sign(name: string): string {
    return createHmac('sha256', this.secret).update(name).digest('base64url');
  }
}

function hasExpired(name: string): boolean {
  return Number.parseInt(name, 10) * 1000 < Date.now();
}
