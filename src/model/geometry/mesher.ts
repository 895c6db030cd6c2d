import { once } from 'node:events';
import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import PQueue from 'p-queue';
import { packageRoot } from '../../package-root.js';
import type { KernelMeshes } from './kernel-meshes.js';
import { packKernelMeshes } from './kernel-pack.js';
import type { MeshJob, MeshReply } from './mesh-worker.js';
import type { MeshPack } from './pack.js';
import type { MeshedFile } from './web-ifc-pack.js';

/** A thread cannot load TypeScript, so this is the built file even when the caller runs from source. */
const WORKER_FILE = join(packageRoot, 'dist/model/geometry/mesh-worker.js');
const MOST_AT_ONCE = 2;
/** WebAssembly gives memory back only when its thread ends. Below this a thread is kept, since it has warmed up. */
const MOST_IDLE_BYTES = 128 * 2 ** 20;
/** Packing this many indices takes a few milliseconds, which is less than a wait for a busy thread. */
const MOST_INLINE_INDICES = 30_000;

/** Makes MeshPacks in worker threads, and keeps one thread ready. */
export class Mesher {
  private readonly queue = new PQueue({ concurrency: MOST_AT_ONCE });
  private readonly closing = new AbortController();
  private readonly workers = new Set<Worker>();
  private spare: Worker | undefined = this.start();

  /** Rejects if web-ifc refuses the file or crashes on it. The file must be STEP text without a byte order mark. */
  mesh(ifcPath: string, signal: AbortSignal): Promise<MeshedFile> {
    return this.enqueue({ ifcPath }, signal);
  }

  async pack(meshes: KernelMeshes): Promise<MeshPack> {
    if (meshes.indices.length <= MOST_INLINE_INDICES) return packKernelMeshes(meshes);
    return (await this.enqueue({ meshes }, new AbortController().signal)).pack;
  }

  /** Rejects all unfinished work. */
  async close(): Promise<void> {
    this.closing.abort(new Error('The mesher is closed.'));
    await Promise.all([...this.workers].map((worker) => worker.terminate()));
  }

  private enqueue(job: MeshJob, signal: AbortSignal): Promise<MeshedFile> {
    return this.queue.add(() => this.run(job, signal), { signal });
  }

  private async run(job: MeshJob, signal: AbortSignal): Promise<MeshedFile> {
    this.closing.signal.throwIfAborted();
    const worker = this.spare ?? this.start();
    this.spare = undefined;
    const ended = new AbortController();
    const end = (): void => ended.abort(new Error('The mesh thread ended before it answered.'));
    worker.once('exit', end);
    let isReusable = false;
    try {
      worker.postMessage(job);
      const [reply] = await once(worker, 'message', { signal: AbortSignal.any([signal, ended.signal]) });
      const { pack, forKernel, wasmBytes } = reply as MeshReply;
      isReusable = wasmBytes <= MOST_IDLE_BYTES;
      return { pack, forKernel };
    } finally {
      worker.off('exit', end);
      if (!this.closing.signal.aborted) this.spare ??= isReusable ? worker : this.start();
      if (this.spare !== worker) void worker.terminate();
    }
  }

  private start(): Worker {
    // web-ifc prints, and the server's stdout may be carrying a protocol.
    const worker = new Worker(WORKER_FILE, { execArgv: [], env: {}, stdout: true, stderr: true });
    worker.stdout.resume();
    worker.stderr.resume();
    this.workers.add(worker);
    const forget = (): void => {
      this.workers.delete(worker);
      if (this.spare === worker) this.spare = undefined;
    };
    // A spare that fails to start is not replaced here: the next job starts its own thread, and gets the error.
    return worker.on('error', forget).on('exit', forget);
  }
}
