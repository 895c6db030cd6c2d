import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import { ensureRuntime } from '../src/runtime/runtime.js';
import { DEFAULT_SETTINGS } from '../src/settings.js';

export interface SavedProduct {
  id: number;
  ifc_class: string;
  name: string | null;
  storey: string | null;
  /** Of a wall that has a body, in metres. */
  height: number | null;
  sets: Record<string, Record<string, unknown>>;
  codes: [system: string | null, code: string][];
}

/** What saved_file.py prints. */
export interface SavedFile {
  entities: Record<string, string>;
  products: SavedProduct[];
  errors: string[];
}

/** Reads a file with IfcOpenShell, and validates it against the schema's types, or against its rules too. */
export async function readSavedFile(bytes: Uint8Array, validate: 'types' | 'rules'): Promise<SavedFile> {
  const runtime = await ensureRuntime(DEFAULT_SETTINGS.cacheDir, console.error);
  const folder = await mkdtemp(join(tmpdir(), 'bimyard-saved-'));
  try {
    const path = join(folder, 'model.ifc');
    await writeFile(path, bytes);
    const script = join(import.meta.dirname, 'saved_file.py');
    const options = { env: runtime.env, maxBuffer: 500_000_000 };
    return JSON.parse((await execa(runtime.python, ['-B', script, path, validate], options)).stdout);
  } finally {
    await rm(folder, { recursive: true });
  }
}
