import { open } from 'node:fs/promises';
import { crc32 } from 'node:zlib';
import { decodeFrame, encodeFrame, type Frame, frameLength, PREFIX_BYTES } from '../frames.js';

/** A frame is followed by its CRC-32, padded so that the next frame is aligned. */
const CHECKSUM_BYTES = 8;

export class DamagedJournal extends Error {}

/** Where a record lies in its journal. */
export interface Span {
  start: number;
  end: number;
}

export function encodeRecord(record: object): Buffer {
  const bytes = Buffer.concat([...encodeFrame(record), Buffer.alloc(CHECKSUM_BYTES)]);
  bytes.writeUInt32LE(crc32(bytes.subarray(0, -CHECKSUM_BYTES)), bytes.length - CHECKSUM_BYTES);
  return bytes;
}

/** The end of the record at `start`, if a whole and undamaged one lies there. */
function endOfRecord(bytes: Buffer, start: number): number | undefined {
  if (start + PREFIX_BYTES > bytes.length) return undefined;
  const frameEnd = start + frameLength(bytes.subarray(start));
  if (frameEnd + CHECKSUM_BYTES > bytes.length || bytes.toString('latin1', start + 8, start + 10) !== '[{') return;
  return crc32(bytes.subarray(start, frameEnd)) === bytes.readUInt32LE(frameEnd)
    ? frameEnd + CHECKSUM_BYTES
    : undefined;
}

/**
 * Every whole record. A crash can tear only the last, which was never acknowledged and is left out.
 * Damage before a whole record is something else, and must not cost the later records in silence.
 */
export function* decodeRecords(bytes: Buffer): Generator<[Frame, Span]> {
  let start = 0;
  for (let end = endOfRecord(bytes, 0); end !== undefined; end = endOfRecord(bytes, start)) {
    yield [decodeFrame(bytes.subarray(start, end - CHECKSUM_BYTES)), { start, end }];
    start = end;
  }
  for (let later = start + 8; later < bytes.length; later += 8) {
    if (endOfRecord(bytes, later)) throw new DamagedJournal(`The journal is damaged at byte ${start}.`);
  }
}

/** An append-only file of records. A record is on disk when `append` returns, or is not there at all. */
export class Journal {
  private lastWrite: Promise<unknown> = Promise.resolve();
  private hasTornTail = true;

  /** `length` is where the last whole record ends. */
  constructor(
    private readonly path: string,
    private length: number,
  ) {}

  get bytes(): number {
    return this.length;
  }

  append(record: object): Promise<Span> {
    const written = this.lastWrite.then(() => this.write(encodeRecord(record)));
    this.lastWrite = written.catch(() => {});
    return written;
  }

  async read({ start, end }: Span): Promise<Frame> {
    const file = await open(this.path, 'r');
    try {
      const bytes = Buffer.allocUnsafeSlow(end - start - CHECKSUM_BYTES);
      await file.read(bytes, 0, bytes.length, start);
      return decodeFrame(bytes);
    } finally {
      await file.close();
    }
  }

  private async write(bytes: Buffer): Promise<Span> {
    const start = this.length;
    const file = await open(this.path, 'a');
    try {
      if (this.hasTornTail) await file.truncate(start);
      this.hasTornTail = true;
      await file.appendFile(bytes);
      await file.datasync();
      this.hasTornTail = false;
    } catch (error) {
      // The caller is told that the record was not applied, so it must not turn up after a restart.
      await file.truncate(start);
      throw error;
    } finally {
      await file.close();
    }
    this.length += bytes.length;
    return { start, end: this.length };
  }
}
