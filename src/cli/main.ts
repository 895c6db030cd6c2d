#!/usr/bin/env node
import { Command } from 'commander';
import { packageVersion } from '../package-root.js';
import { ensureRuntime } from '../runtime/runtime.js';
import { DEFAULT_SETTINGS, type Settings } from '../settings.js';
import { StartupError } from '../startup-error.js';
import { doctor } from './doctor.js';
import { addOptions, CACHE_OPTION, SERVE_OPTIONS, userPath } from './options.js';

async function main(): Promise<void> {
  const program = new Command('bimyard')
    .version(packageVersion)
    .description('IFC models and Blender scenes over REST.');
  addOptions(program.command('serve'), SERVE_OPTIONS)
    .description('Set up what is missing, then serve.')
    .argument('[file]', 'an .ifc, .ifczip or .blend file to copy into the default session (env: BIMYARD_FILE)')
    .action(async (given: string | undefined, options: Partial<Settings>) => {
      const { serve } = await import('./serve.js');
      const file = given ?? (process.env.BIMYARD_FILE || undefined);
      await serve(file && userPath(file), {
        ...DEFAULT_SETTINGS,
        ...options,
        apiKey: process.env.BIMYARD_API_KEY?.trim() || undefined,
      });
    });
  addOptions(program.command('setup'), [CACHE_OPTION])
    .description('Install Blender and IfcOpenShell, unless they are there.')
    .action(async ({ cacheDir }: Settings) => void (await ensureRuntime(cacheDir, console.error)));
  addOptions(program.command('doctor'), [CACHE_OPTION])
    .description('Check the runtime, and say how to mend it.')
    .action(({ cacheDir }: Settings) => doctor(cacheDir));
  await program.parseAsync();
}

main().catch((error) => {
  console.error(error instanceof StartupError ? error.message : error);
  process.exit(1);
});
