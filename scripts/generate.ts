import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { packageRoot } from '../src/package-root.js';
import { generatedFiles } from './generated.js';

for (const [path, text] of Object.entries(await generatedFiles())) await writeFile(join(packageRoot, path), text);
