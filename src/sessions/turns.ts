import PQueue from 'p-queue';
import { busy } from '../blender/pool.js';

/** Lets a session's calls have its Blender one at a time, in the order that they came. */
export class Turns {
  private readonly queue = new PQueue({ concurrency: 1 });
  private taken = 0;

  constructor(private readonly maxWaiting: number) {}

  get inUse(): boolean {
    return this.taken > 0;
  }

  /** Gives the function that ends the turn. A call that is abandoned while it waits never gets one. */
  take(signal: AbortSignal | undefined): Promise<() => void> {
    signal?.throwIfAborted();
    if (this.taken > this.maxWaiting) throw busy(`This session already has ${this.maxWaiting} calls waiting.`);
    // p-queue would also give up on a running task, and start the next beside it.
    const whileWaiting = new AbortController();
    const leave = (): void => whileWaiting.abort(signal?.reason);
    signal?.addEventListener('abort', leave);
    this.taken++;
    return new Promise((begin, refuse) => {
      const turn = (): Promise<void> =>
        new Promise((end) => {
          signal?.removeEventListener('abort', leave);
          begin(() => {
            this.taken--;
            end();
          });
        });
      this.queue.add(turn, { signal: whileWaiting.signal }).catch((reason) => {
        this.taken--;
        refuse(reason);
      });
    });
  }
}
