import { Type } from '@sinclair/typebox';
import { method } from '../blender/method.js';
import type { BlenderProcess } from '../blender/process.js';
import { receiveFile, removeFile, sendFile } from '../blender/transfer.js';
import { workspaceName } from '../policy/workspace-path.js';
import { Problem } from '../problem.js';
import type { Blob, Blobs } from '../store/blobs.js';

export const MAX_FILES = 10_000;

const listWorkspace = method(
  'list_workspace',
  Type.Object({ files: Type.Array(Type.Tuple([Type.String(), Type.String()])) }),
);

/** Keeps Blender's copy of the workspace in step with the real one, moving only what differs. */
export class LiveFiles {
  private readonly copies = new Map<string, { sha256: string; stamp: string }>();
  /** Set while Blender may have written files that were not collected, as after a failed call. */
  private mayHaveStrays = false;

  constructor(
    private readonly blender: BlenderProcess,
    private readonly blobs: Blobs,
  ) {}

  async bring(files: ReadonlyMap<string, Blob>): Promise<void> {
    const stamps = this.mayHaveStrays ? await this.list() : undefined;
    for (const name of new Set([...this.copies.keys(), ...(stamps?.keys() ?? [])])) {
      const copy = this.copies.get(name);
      if (copy && copy.sha256 === files.get(name)?.sha256 && (!stamps || stamps.get(name) === copy.stamp)) continue;
      await this.blender.call(removeFile, { name, in_workspace: true });
      this.copies.delete(name);
    }
    this.mayHaveStrays = false;
    for (const [name, { sha256 }] of files) {
      if (this.copies.has(name)) continue;
      const stamp = await sendFile(this.blender, this.blobs.path(sha256), { name, in_workspace: true });
      this.copies.set(name, { sha256, stamp });
    }
  }

  expectWrites(): void {
    this.mayHaveStrays = true;
  }

  /** Stores what Blender has written since `bring`. Null stands for a file that it removed. */
  async collect(): Promise<Map<string, Blob | null>> {
    const stamps = await this.list();
    if (stamps.size > MAX_FILES) throw tooManyFiles();
    const changes = new Map<string, Blob | null>();
    for (const name of [...this.copies.keys()].filter((known) => !stamps.has(known))) {
      this.copies.delete(name);
      changes.set(name, null);
    }
    for (const [name, stamp] of stamps) {
      if (this.copies.get(name)?.stamp === stamp) continue;
      const checkedName = workspaceName(name);
      const blob = await this.blobs.add(receiveFile(this.blender, { name, in_workspace: true }), `"${name}"`);
      this.copies.set(name, { sha256: blob.sha256, stamp });
      changes.set(checkedName, blob);
    }
    this.mayHaveStrays = false;
    return changes;
  }

  private async list(): Promise<Map<string, string>> {
    return new Map((await this.blender.call(listWorkspace)).files);
  }
}

export function tooManyFiles(): Problem {
  return new Problem(
    'too_large',
    `A workspace holds at most ${MAX_FILES} files.`,
    'Delete some, or use another session.',
  );
}
