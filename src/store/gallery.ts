import { mkdir, readdir, readFile, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { type Static, Type } from '@sinclair/typebox';
import PQueue from 'p-queue';
import writeFileAtomic from 'write-file-atomic';
import { lazy } from '../memo.js';
import { Problem } from '../problem.js';
import { Nullable } from '../schema.js';
import { MEBIBYTE } from '../settings.js';

export const GalleryEntry = Type.Object({ n: Type.Integer(), label: Nullable(Type.String()), time: Type.String() });
export type GalleryEntry = Static<typeof GalleryEntry>;

export const GALLERY_BUDGET = { pictures: 500, bytes: 64 * MEBIBYTE };

type Kept = GalleryEntry & { bytes: number };

/** A session's kept pictures. The oldest go when it is full, and numbers are never used again. */
export class Gallery {
  private readonly writes = new PQueue({ concurrency: 1 });
  private readonly kept = lazy(() => this.load());

  constructor(
    private readonly folder: string,
    private readonly budget = GALLERY_BUDGET,
  ) {}

  /** The oldest first. */
  async list(): Promise<GalleryEntry[]> {
    return (await this.kept()).map(({ n, label, time }) => ({ n, label, time }));
  }

  async read(n: number): Promise<Buffer> {
    if ((await this.kept()).some((entry) => entry.n === n)) return readFile(join(this.folder, `${n}.png`));
    throw new Problem('not_found', `The gallery has no picture ${n}.`, 'The gallery tool lists the latest.');
  }

  add(png: Buffer, label: string | null): Promise<GalleryEntry> {
    return this.writes.add(async () => {
      const kept = await this.kept();
      const entry = { n: (kept.at(-1)?.n ?? 0) + 1, label, time: new Date().toISOString() };
      // Not recursive, so that the folder of a session that has just been deleted is not made again.
      if (!kept.length) await mkdir(this.folder).catch((error) => error.code === 'EEXIST' || Promise.reject(error));
      // The entry comes last, so a picture that a crash cut short is never listed, and the next one replaces it.
      await writeFileAtomic(join(this.folder, `${entry.n}.png`), png);
      await writeFileAtomic(join(this.folder, `${entry.n}.json`), JSON.stringify(entry));
      kept.push({ ...entry, bytes: png.length });
      while (
        kept.length > 1 &&
        (kept.length > this.budget.pictures || kept.reduce((sum, { bytes }) => sum + bytes, 0) > this.budget.bytes)
      ) {
        const { n } = kept.shift() as Kept;
        for (const ending of ['json', 'png']) await rm(join(this.folder, `${n}.${ending}`));
      }
      return entry;
    });
  }

  private async load(): Promise<Kept[]> {
    const names = await readdir(this.folder).catch((error) => (error.code === 'ENOENT' ? [] : Promise.reject(error)));
    const entries = names
      .filter((name) => /^\d+\.json$/.test(name))
      .map(async (name): Promise<Kept> => {
        const entry: GalleryEntry = JSON.parse(await readFile(join(this.folder, name), 'utf8'));
        return { ...entry, bytes: (await stat(join(this.folder, `${entry.n}.png`))).size };
      });
    return (await Promise.all(entries)).sort((a, b) => a.n - b.n);
  }
}
