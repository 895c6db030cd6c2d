/**
 * A frame is a JSON object whose top-level values may also be typed arrays, which travel as raw bytes.
 * The bridge's pipes, the journal and the model cache all use it. Layout, little-endian:
 * u32 header length, u32 body length, the header `[fields, [[name, type, byte length], …]]`, then the arrays.
 * The header and each array are padded to 8 bytes, so that arrays are read in place.
 */
export type Frame = Record<string, unknown>;

const ARRAY_TYPES = { uint8: Uint8Array, uint32: Uint32Array, float32: Float32Array, float64: Float64Array };
type ArrayType = keyof typeof ARRAY_TYPES;
type ArrayEntry = [name: string, type: ArrayType, bytes: number];

export const PREFIX_BYTES = 8;
const ZEROS = new Uint8Array(8);

function padded(length: number): number {
  return Math.ceil(length / 8) * 8;
}

function arrayTypeOf(array: ArrayBufferView): ArrayType {
  const type = (Object.keys(ARRAY_TYPES) as ArrayType[]).find((name) => array instanceof ARRAY_TYPES[name]);
  if (!type) throw new TypeError(`A frame cannot hold a ${array.constructor.name}.`);
  return type;
}

/** The frame's bytes, in pieces, so that large arrays are not copied. */
export function encodeFrame(frame: object): Uint8Array[] {
  const fields: Frame = {};
  const entries: ArrayEntry[] = [];
  const body: Uint8Array[] = [];
  let bodyLength = 0;
  for (const [name, value] of Object.entries(frame)) {
    if (!ArrayBuffer.isView(value)) {
      fields[name] = value;
      continue;
    }
    const { buffer, byteOffset, byteLength } = value;
    entries.push([name, arrayTypeOf(value), byteLength]);
    body.push(new Uint8Array(buffer, byteOffset, byteLength), ZEROS.subarray(0, padded(byteLength) - byteLength));
    bodyLength += padded(byteLength);
  }
  const header = JSON.stringify([fields, entries]);
  const head = Buffer.alloc(PREFIX_BYTES + padded(Buffer.byteLength(header)), ' ');
  head.writeUInt32LE(head.length - PREFIX_BYTES, 0);
  head.writeUInt32LE(bodyLength, 4);
  head.write(header, PREFIX_BYTES);
  return [head, ...body.filter((piece) => piece.length > 0)];
}

export function frameLength(prefix: Buffer): number {
  return PREFIX_BYTES + prefix.readUInt32LE(0) + prefix.readUInt32LE(4);
}

/** Throws on bytes that are no frame. The arrays are views of `view` where it is aligned. */
export function decodeFrame(view: Uint8Array): Frame {
  const bytes = Buffer.from(view.buffer, view.byteOffset, view.length);
  if (frameLength(bytes) !== bytes.length) throw new RangeError('The frame has the wrong length.');
  const aligned = bytes.byteOffset % 8 === 0 ? bytes : new Uint8Array(bytes);
  let offset = PREFIX_BYTES + bytes.readUInt32LE(0);
  const [fields, entries]: [Frame, ArrayEntry[]] = JSON.parse(bytes.toString('utf8', PREFIX_BYTES, offset));
  if (typeof fields !== 'object' || fields === null) throw new TypeError('The frame holds no object.');
  for (const [name, type, length] of entries) {
    const Type = ARRAY_TYPES[type];
    if (!(length >= 0 && offset + length <= bytes.length)) throw new RangeError('An array overruns its frame.');
    const array = new Type(aligned.buffer as ArrayBuffer, aligned.byteOffset + offset, length / Type.BYTES_PER_ELEMENT);
    Object.defineProperty(fields, name, { value: array, enumerable: true, writable: true, configurable: true });
    offset += padded(length);
  }
  return fields;
}

/** Cuts a stream of bytes into frames, copying each byte once. */
export class FrameReader {
  private buffer: Buffer = Buffer.alloc(PREFIX_BYTES);
  private filled = 0;
  private hasLength = false;

  /** A frame that announces more than `maxBytes` is refused before any memory is set aside for it. */
  constructor(public maxBytes: number) {}

  *read(chunk: Buffer): Generator<Frame> {
    for (let offset = 0; offset < chunk.length; ) {
      const copied = chunk.copy(this.buffer, this.filled, offset);
      offset += copied;
      this.filled += copied;
      if (!this.hasLength && this.filled === PREFIX_BYTES) this.grow();
      if (this.filled < this.buffer.length) continue;
      const complete = this.buffer;
      this.buffer = Buffer.alloc(PREFIX_BYTES);
      this.filled = 0;
      this.hasLength = false;
      yield decodeFrame(complete);
    }
  }

  private grow(): void {
    const length = frameLength(this.buffer);
    if (length > this.maxBytes) throw new RangeError(`A frame of ${length} bytes is over the limit.`);
    const whole = Buffer.allocUnsafe(length);
    this.buffer.copy(whole);
    this.buffer = whole;
    this.hasLength = true;
  }
}
