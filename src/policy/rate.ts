import { Problem } from '../problem.js';
import type { Caller } from './access.js';

const MINUTE_MS = 60_000;

/** Counts each key's calls, in minutes that start with its first. */
export class RateLimit {
  private readonly windows = new WeakMap<Caller, { start: number; calls: number }>();

  count(caller: Caller, now: number): void {
    if (caller.callsPerMinute === null) return;
    let window = this.windows.get(caller);
    if (!window || now - window.start >= MINUTE_MS) {
      window = { start: now, calls: 0 };
      this.windows.set(caller, window);
    }
    if (++window.calls <= caller.callsPerMinute) return;
    throw new Problem(
      'rate_limited',
      `The key "${caller.name}" allows ${caller.callsPerMinute} calls a minute.`,
      'Wait for the time in Retry-After, or use a key with a higher calls_per_minute.',
      { retryAfterSeconds: Math.ceil((window.start + MINUTE_MS - now) / 1000) },
    );
  }
}
