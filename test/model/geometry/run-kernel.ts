import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { parseKernelMeshes } from '../../../src/model/geometry/kernel-meshes.js';
import { packageRoot } from '../../../src/package-root.js';
import { ensureRuntime } from '../../../src/runtime/runtime.js';
import { DEFAULT_SETTINGS } from '../../../src/settings.js';

const ARRAYS = { float32: Float32Array, float64: Float64Array, uint32: Uint32Array };

/** What the real kernel makes of each file. One process does them all, since starting it takes longer than they do. */
export async function runKernel(paths: string[]) {
  const runtime = await ensureRuntime(DEFAULT_SETTINGS.cacheDir, console.error);
  await execa(runtime.python, ['-B', join(import.meta.dirname, 'build_meshes.py'), ...paths], {
    env: { ...runtime.env, PYTHONPATH: join(packageRoot, 'src/blender') },
    timeout: 50_000,
  });
  const revive = (_, value) => (value?.type ? ARRAYS[value.type].from(value.values, Number) : value);
  return paths.map((path) => parseKernelMeshes(JSON.parse(readFileSync(`${path}.json`, 'utf8'), revive)));
}
