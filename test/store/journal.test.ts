import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { DamagedJournal, decodeRecords, encodeRecord, Journal } from '../../src/store/journal.js';
import { useFolder } from '../support/server.js';

const RUNS = { seed: 12, numRuns: 300 };
const record = fc.record({ text: fc.string({ unit: 'binary' }), change: fc.uint8Array() }, { noNullPrototype: true });
const records = fc.array(record, { minLength: 2, maxLength: 6 });
const read = (bytes) => [...decodeRecords(bytes)].map(([frame]) => frame);

describe('reading a journal', () => {
  it('gives exactly the whole records, wherever a crash cut it and whatever filled the rest', () => {
    const filling = fc.oneof(
      fc.uint8Array(),
      fc.nat(200).map((length) => new Uint8Array(length)),
    );
    fc.assert(
      fc.property(records, fc.nat(), filling, (written, cut, rest) => {
        const whole = Buffer.concat(written.slice(0, -1).map(encodeRecord));
        const last = encodeRecord(written.at(-1));
        // The last 8 bytes hold the checksum, which a filling could complete.
        const torn = last.subarray(0, cut % (last.length - 8));
        const found = read(Buffer.concat([whole, torn, rest]));
        expect(found).toEqual(written.slice(0, -1));
      }),
      RUNS,
    );
  });

  it('never drops later records in silence when a bit flips before them', () => {
    fc.assert(
      fc.property(records, fc.nat(), fc.nat(7), (written, place, bit) => {
        const bytes = Buffer.concat(written.map(encodeRecord));
        bytes[place % (bytes.length - encodeRecord(written.at(-1)).length)] ^= 1 << bit;
        try {
          expect(read(bytes)).toEqual(written);
        } catch (error) {
          expect(error).toBeInstanceOf(DamagedJournal);
        }
      }),
      RUNS,
    );
  });

  it('calls any other bytes damaged', () => {
    fc.assert(
      fc.property(fc.uint8Array(), (bytes) => {
        expect(() => read(Buffer.from(bytes))).toThrow(DamagedJournal);
      }),
      RUNS,
    );
  });
});

describe('writing a journal', () => {
  const folder = useFolder();
  const start = (name, tail = '') => {
    const [path, first] = [join(folder, name), encodeRecord({ n: 0 })];
    writeFileSync(path, Buffer.concat([first, Buffer.from(tail)]));
    return { journal: new Journal(path, first.length), onDisk: () => read(readFileSync(path)) };
  };

  it('writes over a torn tail', async () => {
    const { journal, onDisk } = start('torn', 'half a record');
    expect(journal.read(await journal.append({ n: 1 }))).toEqual({ n: 1 });
    expect(onDisk()).toEqual([{ n: 0 }, { n: 1 }]);
  });

  it('refuses to grow past what can be read back', async () => {
    const journal = new Journal(join(folder, 'huge'), 2 ** 31 - 8);
    await expect(journal.append({ n: 1 })).rejects.toMatchObject({ code: 'too_large' });
  });

  it('is replaced whole, and appends after the new records', async () => {
    const { journal, onDisk } = start('replaced');
    let spans = [];
    await journal.replace([{ n: 5 }, { n: 6 }], join(folder, 'draft'), (placed) => (spans = placed));
    await journal.append({ n: 7 });
    expect(journal.read(spans[1])).toEqual({ n: 6 });
    expect(onDisk()).toEqual([{ n: 5 }, { n: 6 }, { n: 7 }]);
  });

  it('stays as it was when a replacement fails part of the way', async () => {
    const { journal, onDisk } = start('kept');
    function* failing() {
      yield { n: 5 };
      throw new Error('No space');
    }
    await expect(journal.replace(failing(), join(folder, 'draft'), () => {})).rejects.toThrow('No space');
    await journal.append({ n: 1 });
    expect(onDisk()).toEqual([{ n: 0 }, { n: 1 }]);
  });
});
