// The linters on all code, and the type checkers on the source. It installs the Python ones, which the runtime lacks.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { packageRoot } from '../src/package-root.js';
import { installPackages, programOfVenv } from '../src/runtime/install.js';
import { ensureRuntime } from '../src/runtime/runtime.js';
import { DEFAULT_SETTINGS } from '../src/settings.js';

const run = execa({ cwd: packageRoot, preferLocal: true, stdio: 'inherit', reject: false });

// The stubs of bpy would shadow the real module, so they get an environment of their own.
const runtime = await ensureRuntime(DEFAULT_SETTINGS.cacheDir, console.error);
const venv = join(packageRoot, '.venv-lint');
const python = programOfVenv(venv, 'python');
if (!existsSync(python)) await run(runtime.uv, ['venv', '--quiet', '--clear', '--python', runtime.python, venv]);
await installPackages(runtime, python, join(packageRoot, 'runtime', 'lint.txt'));

const ruff = programOfVenv(venv, 'ruff');
const checks: [string, ...string[]][] = [
  ['biome', 'check', '--error-on-warnings'],
  ['tsc'],
  ['tsc', '-p', 'src/page'],
  [ruff, 'check'],
  [ruff, 'format', '--check'],
  ['pyright'],
];
for (const [program, ...args] of checks) {
  console.error(`> ${[program, ...args].join(' ')}`);
  if ((await run(program, args)).failed) process.exitCode = 1;
}
