import { mkdtemp, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { ExecaError, execa } from 'execa';
import { lazy, remembered } from '../src/memo.js';
import type { Runtime } from '../src/runtime/runtime.js';
import type { Model } from './models.js';
import { angle, checkPicture } from './pictures.js';

/** What plain_way.py writes for each part that it is asked for. Times are in milliseconds. */
interface Parts {
  open: { time: number; objects: number };
  queries: number;
  /** The first is cold. */
  pictures: number[];
  memory: number;
  write: number;
  edits: { global_ids: string[]; add: number; change: number; describe: number };
  operators: number[][];
}

export const FAST_KERNEL = 'hybrid-manifold-cgal-simple-opencascade';
export const OPERATOR_CALLS = 15;
/** Each works on what the one before it left. */
export const OPERATORS = [
  { idname: 'mesh.primitive_cube_add', params: { size: 1 } },
  { idname: 'transform.translate', params: { value: [1, 0, 0] } },
];

const READING = ['open', 'queries', 'pictures', 'memory'] as const;
const EDITING = ['write', 'edits', 'operators'] as const;
type Reading = Pick<Parts, (typeof READING)[number]>;

const ANGLES = [0, 1, 2, 3].map(angle);
const TIME_LIMIT_MS = 10 * 60_000;

/** Runs the plain way, each time in a new process, and once for each model. */
export class Baseline {
  private readonly runs = new Map<Model, Promise<Reading>>();
  /** Its picture fills the driver's shader cache, as on a machine where Blender has been used before. */
  readonly withoutModel = lazy(() => this.run(['pictures', 'operators'], { angles: [angle(0)] }));

  constructor(
    private readonly runtime: Runtime,
    private readonly scratch: string,
    private readonly largest: Model,
  ) {}

  of(model: Model): Promise<Reading> {
    return remembered(this.runs, model, async () => {
      await this.withoutModel();
      return this.run([...READING, ...(model === this.largest ? EDITING : [])], { model: model.path, angles: ANGLES });
    });
  }

  ofLargest(): Promise<Parts> {
    return this.of(this.largest) as Promise<Parts>;
  }

  /** Null if the kernel crashed. */
  async openWithFastKernel({ path }: Model): Promise<Parts['open'] | null> {
    try {
      return (await this.run(['open'], { model: path, kernel: FAST_KERNEL })).open;
    } catch (error) {
      if (error instanceof ExecaError && error.isTerminated) return null;
      throw error;
    }
  }

  /** Starts Blender, with no IfcOpenShell and no drawing, and leaves at once. */
  startBlender(): Promise<unknown> {
    return this.python(['-c', 'import bpy, os; os._exit(0)']);
  }

  private async run<Part extends keyof Parts>(parts: Part[], request: object): Promise<Pick<Parts, Part>> {
    const folder = await mkdtemp(join(this.scratch, 'plain-'));
    const whole = { ...request, parts, folder, operators: OPERATORS, operator_calls: OPERATOR_CALLS };
    await this.python([join(import.meta.dirname, 'plain_way.py'), JSON.stringify(whole)]);
    const results = JSON.parse(await readFile(join(folder, 'results.json'), 'utf8'));
    if (results.pictures) await checkPicture(join(folder, 'picture.jpg'), "The plain way's picture");
    return results;
  }

  private python(args: string[]): Promise<unknown> {
    const env = { ...this.runtime.env, XDG_RUNTIME_DIR: this.scratch, XDG_CACHE_HOME: this.scratch };
    return execa(this.runtime.python, ['-sB', ...args], { env, cwd: this.scratch, timeout: TIME_LIMIT_MS });
  }
}
