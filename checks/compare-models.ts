import { openAsBlob } from 'node:fs';
import { mkdtemp, readdir, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { program } from 'commander';
import { ensureRuntime } from '../src/runtime/runtime.js';
import { DEFAULT_SETTINGS } from '../src/settings.js';
import { type CallTool, Comparison } from './comparison.js';
import { referenceFor } from './reference.js';
import { Refusal, type Server, startServer } from './server.js';

interface Outcome {
  summary: string;
  differences: string[];
}

const MOST_DIFFERENCES_SHOWN = 10;

await program
  .description("Compares Bimyard's answers with IfcOpenShell's own utilities. See docs/correctness.md.")
  .argument('<folder>', 'a folder of .ifc and .ifczip files')
  .option('--references <folder>', 'keep the references here, so that a later run need not compute them again')
  .action(checkFolder)
  .parseAsync();

async function checkFolder(folder: string, options: { references?: string }): Promise<void> {
  const files = await readdir(folder).catch((error: Error) => program.error(error.message));
  const names = files.filter((name) => /\.ifc(zip)?$/i.test(name)).sort();
  if (names.length === 0) program.error(`${folder} holds no .ifc or .ifczip file. Name a folder that does.`);

  const runtime = await ensureRuntime(DEFAULT_SETTINGS.cacheDir, console.error);
  const scratch = await mkdtemp(join(tmpdir(), 'bimyard-check-'));
  let server: Server | undefined;
  let failures = 0;
  try {
    server = await startServer(join(scratch, 'data'));
    for (const name of names) {
      const path = join(folder, name);
      const { summary, differences } = await checkModel(
        server,
        path,
        referenceFor(path, runtime, options.references ?? scratch),
      ).catch((error: Error): Outcome => ({ summary: 'could not be compared', differences: [error.message] }));
      if (differences.length > 0) failures++;
      console.log(`${differences.length > 0 ? 'FAIL' : 'ok  '} ${name}: ${summary}`);
      for (const difference of differences.slice(0, MOST_DIFFERENCES_SHOWN)) console.log(`       ${difference}`);
      const hidden = differences.length - MOST_DIFFERENCES_SHOWN;
      if (hidden > 0) console.log(`       and ${hidden} more`);
    }
  } finally {
    await server?.stop();
    await rm(scratch, { recursive: true, force: true });
  }
  console.log(`${names.length - failures} of ${names.length} models agree.`);
  process.exitCode = failures > 0 ? 1 : 0;
}

async function checkModel(server: Server, path: string, pending: ReturnType<typeof referenceFor>): Promise<Outcome> {
  const reference = await pending;
  if ('unsupported_schema' in reference) return checkRefusal(server, path, reference.unsupported_schema);

  const { id } = await upload(server, path);
  try {
    const call: CallTool = (name, input) => server.request('POST', `/tools/${name}`, { ...input, session_id: id });
    const comparison = new Comparison(reference, call);
    await comparison.run();
    const compared = Object.entries(comparison.compared).map(([kind, count]) => `${count} ${kind}`);
    const rules = Object.entries(reference.rules).map(([rule, uses]) => ` [${rule}: ${uses}]`);
    return { summary: compared.join(', ') + rules.join(''), differences: comparison.differences };
  } finally {
    await server.request('DELETE', `/sessions/${id}`);
  }
}

/** There is no reference for a schema that IfcOpenShell lacks, so the one right answer is a refusal that names it. */
async function checkRefusal(server: Server, path: string, schema: string): Promise<Outcome> {
  const reply = await upload(server, path).catch((error: Error) => error);
  const isRight =
    reply instanceof Refusal && reply.status < 500 && reply.message.toUpperCase().includes(schema.toUpperCase());
  if (isRight) return { summary: `refused, naming its schema ${schema}`, differences: [] };
  const got = reply instanceof Error ? reply.message : 'opened';
  return { summary: `has the schema ${schema}`, differences: [`${got}, expected a refusal that names the schema`] };
}

async function upload(server: Server, path: string): Promise<{ id: string }> {
  const form = new FormData();
  form.set('file', await openAsBlob(path), basename(path));
  return server.request('POST', '/sessions', form);
}
