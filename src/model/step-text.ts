import { isAscii } from 'node:buffer';
import { Problem } from '../problem.js';

const START = 'ISO-10303-21;';
const END = 'END-ISO-10303-21';
/** A signature may follow the end mark. */
const TAIL_BYTES = 64 * 1024;
const IFC4X3_LABEL = /(FILE_SCHEMA\s*\(\s*\(\s*')(IFC4X3(?:_TC1|_ADD1)?)(?=')/i;
const EXPORT_AGAIN = 'Export the model as IFC (.ifc or .ifczip), and upload that.';

/**
 * Checks a file, and rewrites the forms that IfcOpenShell would refuse or misread in silence: a byte order mark,
 * letters outside ASCII that were typed rather than escaped, and the earlier labels of IFC4X3.
 */
export class StepText {
  /** False while every byte so far could stay as it was. */
  rewritten = false;
  readonly notes: string[] = [];

  constructor(private readonly name: string) {}

  async *clean(source: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
    const decoder = new TextDecoder('utf-8', { fatal: true });
    let [offset, tail, inAscii]: [number, Buffer, boolean] = [0, Buffer.alloc(0), true];
    for await (const chunk of source) {
      if (offset === 0) this.checkStart(chunk);
      inAscii &&= isAscii(chunk);
      this.rewritten ||= !inAscii;
      const escaped = inAscii ? chunk : Buffer.from(this.escape(decoder, chunk, offset));
      yield offset === 0 ? this.relabel(escaped) : escaped;
      offset += chunk.length;
      tail = Buffer.concat([tail, chunk.subarray(-TAIL_BYTES)]).subarray(-TAIL_BYTES);
    }
    if (offset === 0)
      throw this.refusal('is empty', 'Check that the upload sends the file itself, then upload it again.');
    if (!tail.toString('latin1').toUpperCase().includes(END)) {
      throw this.refusal(
        `is truncated: it ends after ${offset} bytes, with no ${END}`,
        'Copy or export it again, whole.',
      );
    }
  }

  private checkStart(chunk: Buffer): void {
    const start = chunk.subarray(0, TAIL_BYTES).toString();
    if (
      start
        .replace(/\/\*.*?\*\/|\s/gs, '')
        .toUpperCase()
        .startsWith(START)
    )
      return;
    if (start.replaceAll('\0', '').slice(0, 32).includes(START)) {
      throw this.refusal('is saved as UTF-16, which IFC does not allow', 'Save it as UTF-8, or export it again.');
    }
    if (START.startsWith(start)) throw this.refusal('is truncated within its first line', 'Copy it again, whole.');
    const kind = start.trimStart().startsWith('<') ? 'XML or HTML, and ifcXML is not supported' : 'not an IFC file';
    throw this.refusal(`is ${kind}: it does not start with ${START}`, EXPORT_AGAIN);
  }

  private escape(decoder: InstanceType<typeof TextDecoder>, chunk: Buffer, offset: number): string {
    try {
      return decoder.decode(chunk, { stream: true }).replace(/[^\0-\x7f]/gu, (letter) => {
        const code = (letter.codePointAt(0) as number).toString(16).toUpperCase();
        return code.length > 4 ? `\\X4\\${code.padStart(8, '0')}\\X0\\` : `\\X2\\${code.padStart(4, '0')}\\X0\\`;
      });
    } catch {
      const text = chunk.toString();
      const at = text.indexOf('\uFFFD');
      const line = text.slice(text.lastIndexOf('\n', at) + 1, at + 20).slice(-80);
      throw this.refusal(
        `holds text that is not UTF-8, so its letters are ambiguous, near byte ${offset + Math.max(at, 0)}: ${line.trim()}`,
        'Save it as UTF-8, or export it again.',
      );
    }
  }

  private relabel(chunk: Buffer): Buffer {
    const label = IFC4X3_LABEL.exec(chunk.toString('latin1', 0, TAIL_BYTES))?.[2];
    if (!label) return chunk;
    this.rewritten = true;
    this.notes.push(`The file's schema is ${label}. It is read as IFC4X3_ADD2, the final edition.`);
    return Buffer.from(chunk.toString('latin1').replace(IFC4X3_LABEL, '$1IFC4X3_ADD2'), 'latin1');
  }

  private refusal(fault: string, hint: string): Problem {
    return new Problem('invalid_ifc', `"${this.name}" ${fault}.`, hint);
  }
}
