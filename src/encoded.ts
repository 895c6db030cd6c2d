/**
 * A value that is already JSON. The index keeps its rows this way, so that a large reply is mostly a copy of bytes.
 * Code that needs the value itself, JSON.stringify included, gets it from `toJSON`.
 */
export class Encoded<Value> {
  constructor(readonly bytes: Uint8Array) {}

  toJSON(): Value {
    return JSON.parse(Buffer.from(this.bytes.buffer, this.bytes.byteOffset, this.bytes.length).toString());
  }
}

/** An object whose fields, or the items of whose lists, may be encoded already. */
export type PartlyEncoded<Value> = {
  [Key in keyof Value]:
    | Value[Key]
    | Encoded<Value[Key]>
    | (Value[Key] extends (infer Item)[] | undefined ? (Item | Encoded<Item>)[] : never);
};

const COMMA = Buffer.from(',');

export function encode<Value extends object>(value: PartlyEncoded<Value>): Encoded<Value> {
  const pieces: Uint8Array[] = [];
  let text = '{';
  let separator = '';
  const add = (item: unknown): void => {
    if (item instanceof Encoded) {
      pieces.push(text === ',' ? COMMA : Buffer.from(text), item.bytes);
      text = '';
    } else {
      text += JSON.stringify(item);
    }
  };
  for (const [key, field] of Object.entries(value)) {
    if (field === undefined) continue;
    text += `${separator}${JSON.stringify(key)}:`;
    separator = ',';
    if (Array.isArray(field) && field.some((item) => item instanceof Encoded)) {
      field.forEach((item, position) => {
        text += position ? ',' : '[';
        add(item);
      });
      text += ']';
    } else {
      add(field);
    }
  }
  const end = Buffer.from(`${text}}`);
  return new Encoded(pieces.length ? Buffer.concat([...pieces, end]) : end);
}
