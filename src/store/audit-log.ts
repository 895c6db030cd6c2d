import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Logger } from 'pino';
import type { Caller } from '../policy/access.js';
import { toProblem } from '../problem.js';
import type { DataFolder } from './data-folder.js';

export interface AuditEvent {
  caller: Caller | undefined;
  session?: string;
  /** A tool's name, or a method and a route. */
  tool: string;
  revision?: unknown;
  /** Absent for a call that succeeded. */
  error?: unknown;
}

/** A line of JSON for every edit and every refusal. It holds no inputs, which could be secret. */
export class AuditLog {
  private readonly path: string;

  constructor(
    data: DataFolder,
    private readonly log: Logger,
  ) {
    this.path = join(data.path, 'audit.log');
  }

  record({ caller, session, tool, revision, error }: AuditEvent): void {
    const problem = error === undefined ? undefined : toProblem(error);
    const failure = problem?.code === 'refused' ? 'refused' : 'failed';
    const line = {
      time: new Date().toISOString(),
      key: caller?.name ?? null,
      owner: caller?.owner ?? null,
      session: session ?? null,
      tool,
      verdict: problem ? failure : 'allowed',
      rule: problem?.options.fields?.rule,
      code: problem?.code,
      revision,
    };
    try {
      // Opened for each line, so that the file can be rotated at any time.
      appendFileSync(this.path, `${JSON.stringify(line)}\n`, { mode: 0o600 });
    } catch (err) {
      this.log.error({ err, audit: line }, 'The audit log could not be written.');
    }
  }
}
