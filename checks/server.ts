import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { join } from 'node:path';
import { execa } from 'execa';
import { packageRoot } from '../src/package-root.js';

/** A reply that is not a success, with the problem's detail. */
export class Refusal extends Error {
  constructor(
    readonly status: number,
    readonly code: string,
    detail: string,
  ) {
    super(`HTTP ${status}: ${detail}`);
  }
}

export interface Server {
  url: string;
  key: string;
  pid: number;
  /** All that it has printed, log included. */
  output(): string;
  /** Throws a Refusal unless the reply is a success. */
  request<T>(method: string, path: string, body?: FormData | object): Promise<T>;
  stop(signal?: NodeJS.Signals): Promise<void>;
}

/** Starts the built server as `npm start` does, on a free loopback port. `env` may unset a variable. */
export async function startServer(dataDir: string, args: string[] = [], env: NodeJS.ProcessEnv = {}): Promise<Server> {
  const key = randomUUID();
  const main = join(packageRoot, 'dist/cli/main.js');
  const child = execa(process.execPath, [main, 'serve', '--port', '0', '--data-dir', dataDir, ...args], {
    env: { BIMYARD_API_KEY: key, BIMYARD_HOST: '127.0.0.1', ...env },
    stdin: 'ignore',
    buffer: false,
    reject: false,
  });
  const printed: Buffer[] = [];
  const output = (): string => Buffer.concat(printed).toString();
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (chunk) => printed.push(chunk));
  const stop = async (signal: NodeJS.Signals = 'SIGTERM'): Promise<void> => {
    child.kill(signal);
    await child;
  };

  const [banner] = await Promise.race([once(child.stdout, 'data'), child.then(() => [''])]);
  const origin = /http:\S+/.exec(String(banner))?.[0];
  if (!origin) throw new Error(`The server did not start: ${output()}`);

  const request = async <T>(method: string, path: string, body?: FormData | object): Promise<T> => {
    const isJson = body !== undefined && !(body instanceof FormData);
    const reply = await fetch(origin + path, {
      method,
      headers: { authorization: `Bearer ${key}`, ...(isJson && { 'content-type': 'application/json' }) },
      body: isJson ? JSON.stringify(body) : body,
    });
    const value = JSON.parse((await reply.text()) || 'null');
    if (!reply.ok) throw new Refusal(reply.status, value?.code, value?.detail);
    return value;
  };
  return { url: origin, key, pid: child.pid as number, output, request, stop };
}
