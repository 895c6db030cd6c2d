import { nearestNames } from '../nearest.js';
import { Problem } from '../problem.js';
import type { Blob } from '../store/blobs.js';
import type { WorkspaceFile } from './ledger.js';
import { MAX_FILES, tooManyFiles } from './live-files.js';

type Files = ReadonlyMap<string, WorkspaceFile>;

export function fileIn(files: Files, name: string): WorkspaceFile {
  const file = files.get(name);
  if (file) return file;
  const nearest = files.size ? ` The nearest names are: ${nearestNames(name, files.keys()).join(', ')}.` : '';
  throw new Problem(
    'file_not_found',
    `The workspace has no file "${name}".`,
    `Upload it with PUT /sessions/{id}/files/{name}.${nearest}`,
  );
}

/** Blender gets the workspace as real folders, where one name cannot be both a file and a folder. */
export function checkRoomFor(name: string, files: Files): void {
  if (files.has(name)) return;
  if (files.size >= MAX_FILES) throw tooManyFiles();
  const clash = [...files.keys()].find((other) => other.startsWith(`${name}/`) || name.startsWith(`${other}/`));
  if (clash) throw new Problem('file_exists', `"${name}" clashes with the file "${clash}".`, 'Choose another name.');
}

export function checkOverwrite(name: string, files: Files, overwrite: boolean): void {
  if (overwrite || !files.has(name)) return;
  throw new Problem('file_exists', `"${name}" exists already.`, 'Choose another name, or set overwrite to true.');
}

export function uploaded(blob: Blob): WorkspaceFile {
  return { ...blob, modifiedAt: new Date().toISOString(), uploaded: true };
}

/** What a tool writes over an upload never costs the upload's own bytes. */
export function writtenOver(earlier: WorkspaceFile | undefined, { sha256, bytes }: Blob): WorkspaceFile {
  const original = earlier?.uploaded ? { sha256: earlier.sha256, bytes: earlier.bytes } : earlier?.original;
  return { sha256, bytes, modifiedAt: new Date().toISOString(), uploaded: false, original };
}
