import fc from 'fast-check';
import { expect, it } from 'vitest';
import { decodeFrame, encodeFrame, FrameReader } from '../../src/frames.js';

const RUNS = { seed: 12, numRuns: 300 };
const json = fc.jsonValue({ maxDepth: 2, stringUnit: 'binary' }).map((value) => JSON.parse(JSON.stringify(value)));
const value = fc.oneof(json, fc.uint8Array(), fc.uint32Array(), fc.float32Array(), fc.float64Array());
const name = fc.string({ unit: 'binary' }).filter((text) => text !== '__proto__');
const frame = fc.dictionary(name, value, { maxKeys: 5, noNullPrototype: true });
const bytesOf = (each) => Buffer.concat(encodeFrame(each));

it('gives back what was encoded, at any alignment', () => {
  fc.assert(
    fc.property(frame, fc.nat(7), (each, shift) => {
      expect(decodeFrame(Buffer.concat([Buffer.alloc(shift), bytesOf(each)]).subarray(shift))).toEqual(each);
    }),
    RUNS,
  );
});

it('finds the same frames however a stream is cut', () => {
  fc.assert(
    fc.property(fc.array(frame, { maxLength: 4 }), fc.integer({ min: 1, max: 100 }), (frames, size) => {
      const [stream, reader, found] = [Buffer.concat(frames.map(bytesOf)), new FrameReader(2 ** 20), []];
      for (let at = 0; at < stream.length; at += size) found.push(...reader.read(stream.subarray(at, at + size)));
      expect(found).toEqual(frames);
    }),
    RUNS,
  );
});

it('never reads outside a damaged frame', () => {
  fc.assert(
    fc.property(frame, fc.nat(), fc.nat(255), (each, place, byte) => {
      const bytes = bytesOf(each);
      bytes[place % bytes.length] = byte;
      let decoded = {};
      try {
        decoded = decodeFrame(bytes);
      } catch (error) {
        expect(error).toBeInstanceOf(Error);
      }
      for (const array of Object.values(decoded).filter(ArrayBuffer.isView))
        expect(array.byteOffset + array.byteLength).toBeLessThanOrEqual(bytes.byteOffset + bytes.length);
    }),
    RUNS,
  );
});

it('refuses a frame over the limit from its first 8 bytes', () => {
  const prefix = bytesOf({ data: new Uint8Array(1000) }).subarray(0, 8);
  expect(() => [...new FrameReader(1000).read(prefix)]).toThrow(/over the limit/);
});
