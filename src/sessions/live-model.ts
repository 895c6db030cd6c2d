import { randomUUID } from 'node:crypto';
import { command } from '../blender/method.js';
import type { BlenderProcess } from '../blender/process.js';
import { sendFile } from '../blender/transfer.js';
import type { Blobs } from '../store/blobs.js';
import { type Edit, type ModelState, route } from './state.js';

const openModel = command('open_model');
const closeModel = command('close_model');
const applyStates = command('apply_states');

/** Brings the model that IfcOpenShell holds to any revision, by the shortest way. It never runs an edit again. */
export class LiveModel {
  /** What it holds now. `unknown` after a failure part of the way. */
  holds: ModelState | undefined | 'unknown';

  constructor(
    private readonly blender: BlenderProcess,
    private readonly blobs: Blobs,
  ) {}

  async bring(wanted: ModelState | undefined): Promise<void> {
    const held = this.holds;
    if (held === wanted) return;
    this.holds = 'unknown';
    const sameSource = held !== 'unknown' && held?.source.sha256 === wanted?.source.sha256;
    const shortest = sameSource ? route(held?.edit, wanted?.edit) : undefined;
    const usable = shortest && (await this.takeBack(shortest.back));
    if (!usable) await this.open(wanted);
    const { forward } = usable ? shortest : route(undefined, wanted?.edit);
    for (const edit of forward) await this.blender.call(applyStates, { states: edit.change().patch.after });
    this.holds = wanted;
  }

  /** False if an edit was dropped, or removed what IfcOpenShell can read but not make. The source still has it. */
  private async takeBack(edits: Edit[]): Promise<boolean> {
    try {
      for (const edit of edits) await this.blender.call(applyStates, { states: edit.change().patch.before });
      return true;
    } catch {
      return false;
    }
  }

  private async open(wanted: ModelState | undefined): Promise<void> {
    if (!wanted) return void (await this.blender.call(closeModel));
    const name = `${randomUUID()}.ifc`;
    await sendFile(this.blender, this.blobs.path(wanted.source.sha256), { name, in_workspace: false });
    await this.blender.call(openModel, { name });
  }
}
