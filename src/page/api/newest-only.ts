/** Runs one task at a time. Of those that arrive meanwhile only the last is run, so nothing stale ever queues. */
export class NewestOnly {
  private running = false;
  private next: (() => Promise<void>) | undefined;

  /** The task must not reject. */
  run(task: () => Promise<void>): void {
    this.next = task;
    if (!this.running) void this.drain();
  }

  private async drain(): Promise<void> {
    this.running = true;
    while (this.next) {
      const task = this.next;
      this.next = undefined;
      await task();
    }
    this.running = false;
  }
}
