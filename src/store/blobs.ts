import { createHash, randomUUID } from 'node:crypto';
import { createWriteStream } from 'node:fs';
import { open, readdir, rename, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { Problem } from '../problem.js';
import { MEBIBYTE } from '../settings.js';

export interface Blob {
  sha256: string;
  bytes: number;
}

export type ByteSource = AsyncIterable<Uint8Array> | Iterable<Uint8Array>;

export function tooLarge(what: string, maxBytes: number): Problem {
  return new Problem(
    'too_large',
    `${what} is larger than the limit of ${maxBytes / MEBIBYTE} MiB.`,
    'Split the model, or have the operator raise --max-upload-mb.',
  );
}

/** A new or renamed file survives a power cut only once its folder is flushed too. */
export async function syncFolder(path: string): Promise<void> {
  // Windows cannot open a folder, and flushes its entries with the file.
  if (process.platform === 'win32') return;
  const folder = await open(path, 'r');
  await folder.sync().finally(() => folder.close());
}

/** One session's immutable files, named by content. No caller's text ever becomes a path on the server. */
export class Blobs {
  /** Since the server started. */
  bytesAdded = 0;
  private writers = 0;
  /** True at first, because a crash may have left something. */
  private mayHoldUnused = true;
  private sweep: Promise<void> = Promise.resolve();

  constructor(
    private readonly folder: string,
    readonly maxBytes: number,
  ) {}

  path(sha256: string): string {
    return join(this.folder, sha256);
  }

  /** Streams to disk. The blob is durable when this returns. */
  async add(source: ByteSource, what = 'The file'): Promise<Blob> {
    const { maxBytes } = this;
    this.expectUnused();
    const partial = join(this.folder, `partial-${randomUUID()}`);
    const hash = createHash('sha256');
    let bytes = 0;
    async function* measured(): AsyncGenerator<Uint8Array> {
      for await (const chunk of source) {
        bytes += chunk.length;
        if (bytes > maxBytes) throw tooLarge(what, maxBytes);
        hash.update(chunk);
        yield chunk;
      }
    }
    const file = createWriteStream(partial, { flush: true, highWaterMark: 4 * MEBIBYTE });
    try {
      await pipeline(measured, file);
      const sha256 = hash.digest('hex');
      await rename(partial, this.path(sha256));
      await syncFolder(this.folder);
      this.bytesAdded += bytes;
      return { sha256, bytes };
    } catch (error) {
      // The stream may still be making the file.
      if (!file.closed) await new Promise<void>((resolve) => file.once('close', resolve));
      await rm(partial, { force: true });
      throw error;
    }
  }

  async sizes(): Promise<Map<string, number>> {
    const sizes = new Map<string, number>();
    // A blob may be swept away meanwhile.
    for (const name of await readdir(this.folder))
      sizes.set(name, (await stat(this.path(name)).catch(() => {}))?.size ?? 0);
    return sizes;
  }

  expectUnused(): void {
    this.mayHoldUnused = true;
  }

  /**
   * Every `add` runs inside this, together with the record that names its blob. When the last writer is done,
   * whatever nothing names is removed: the leavings of a failed call, or a file that was replaced.
   */
  async writing<Result>(work: () => Promise<Result>, inUse: () => ReadonlySet<string>): Promise<Result> {
    this.writers++;
    try {
      await this.sweep;
      return await work();
    } finally {
      if (--this.writers === 0 && this.mayHoldUnused) {
        this.mayHoldUnused = false;
        // What cannot be removed now goes with a later sweep.
        this.sweep = this.keepOnly(inUse()).catch(() => this.expectUnused());
        await this.sweep;
      }
    }
  }

  private async keepOnly(wanted: ReadonlySet<string>): Promise<void> {
    const unwanted = (await readdir(this.folder)).filter((name) => !wanted.has(name));
    await Promise.all(unwanted.map((name) => rm(this.path(name), { force: true })));
  }
}
