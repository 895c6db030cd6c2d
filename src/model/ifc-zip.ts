import { posix } from 'node:path';
import type { Readable } from 'node:stream';
import { crc32 } from 'node:zlib';
import yauzl from 'yauzl';
import yazl from 'yazl';
import { Problem } from '../problem.js';
import { tooLarge } from '../store/blobs.js';

const MOST_ENTRIES = 10_000;
const ZIP_AGAIN = 'Zip one .ifc file, without a password, or upload the .ifc file itself.';

/** The bytes of the one IFC file in an archive. yauzl stops any entry that is larger than it declares. */
export async function* unzipIfc(path: string, name: string, maxBytes: number): AsyncGenerator<Buffer> {
  const refusal = (fault: string): Problem => new Problem('invalid_ifc', `"${name}" ${fault}.`, ZIP_AGAIN);
  let archive: yauzl.ZipFile | undefined;
  try {
    archive = await yauzl.openPromise(path, { autoClose: false });
    if (archive.entryCount > MOST_ENTRIES) throw refusal(`holds more than ${MOST_ENTRIES} files`);
    const models: yauzl.Entry[] = [];
    for await (const entry of archive.eachEntry()) {
      // macOS adds a "._" twin of each file that it zips.
      if (/\.ifc$/i.test(entry.fileName) && !posix.basename(entry.fileName).startsWith('._')) models.push(entry);
    }
    const [model] = models;
    if (!model) throw refusal('is a zip archive with no .ifc file in it');
    if (models.length > 1) throw refusal(`holds several models: ${models.map((entry) => entry.fileName).join(', ')}`);
    if (model.uncompressedSize > maxBytes) throw tooLarge(`Unpacked, "${name}"`, maxBytes);
    let checksum = 0;
    for await (const chunk of await archive.openReadStreamPromise(model)) {
      checksum = crc32(chunk, checksum);
      yield chunk;
    }
    if (checksum !== model.crc32) throw refusal('is a damaged zip archive: its checksum is wrong');
  } catch (error) {
    if (error instanceof Problem || (error as NodeJS.ErrnoException).syscall) throw error;
    throw refusal(`is a truncated or damaged zip archive (${(error as Error).message})`);
  } finally {
    archive?.close();
  }
}

export function zipIfc(path: string, name: string): AsyncIterable<Buffer> {
  const archive = new yazl.ZipFile();
  const output = archive.outputStream as Readable;
  archive.on('error', (error) => output.destroy(error));
  archive.addFile(path, posix.basename(name).replace(/zip$/i, ''));
  archive.end();
  return output;
}
