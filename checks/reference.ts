import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, readFile, rename } from 'node:fs/promises';
import { join } from 'node:path';
import { execa } from 'execa';
import { REQUIREMENTS } from '../src/runtime/install.js';
import type { Runtime } from '../src/runtime/runtime.js';

export interface Bounds {
  min: number[];
  max: number[];
}

export interface ReferenceProduct {
  step_id: number;
  global_id: string;
  name: string | null;
  /** Its own class first, then each class above it. */
  classes: string[];
  property_sets: object;
  quantity_sets: object;
  /** Each quantity once, in the project's units. */
  quantities: Record<string, number>;
  location: number[];
  /** Null without a body, and absent where the kernel could not build it. */
  bounds?: Bounds | null;
}

/** What reference.py writes. */
export interface Reference {
  products: ReferenceProduct[];
  storeys: { step_id: number; members: number[] }[];
  /** How often each stated rule was used. */
  rules: Record<string, number>;
}

const SCRIPT = join(import.meta.dirname, 'reference.py');
const INPUTS = [SCRIPT, join(import.meta.dirname, 'reference_geometry.py'), REQUIREMENTS];
const TIME_LIMIT_MS = 30 * 60_000;

/** Computes the reference, unless `folder` has one for this very model, script and runtime. */
export async function referenceFor(
  modelPath: string,
  runtime: Runtime,
  folder: string,
): Promise<Reference | { unsupported_schema: string }> {
  const hash = createHash('sha256');
  for (const input of [modelPath, ...INPUTS]) hash.update(await readFile(input));
  const path = join(folder, `${hash.digest('hex')}.json`);
  if (!existsSync(path)) {
    await mkdir(folder, { recursive: true });
    const draft = `${path}.part`;
    await execa(runtime.python, ['-B', SCRIPT, modelPath, draft], { env: runtime.env, timeout: TIME_LIMIT_MS });
    await rename(draft, path);
  }
  return JSON.parse(await readFile(path, 'utf8'));
}
