import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { execa } from 'execa';
import { packageRoot } from '../src/package-root.js';

/** A reply that is not a success, with the problem's detail. */
export class Refusal extends Error {
  constructor(
    readonly status: number,
    detail: string,
  ) {
    super(`HTTP ${status}: ${detail}`);
  }
}

export interface Server {
  /** Throws a Refusal unless the reply is a success. */
  request<T>(method: string, path: string, body?: FormData | object): Promise<T>;
  stop(): Promise<void>;
}

const START_LIMIT_MS = 120_000;

/** Starts the built server as `npm start` does, on a free loopback port. */
export async function startServer(dataDir: string): Promise<Server> {
  const port = await freePort();
  const origin = `http://127.0.0.1:${port}`;
  const key = randomUUID();
  const main = join(packageRoot, 'dist/cli/main.js');
  const child = execa(process.execPath, [main, 'serve', '--port', String(port), '--data-dir', dataDir], {
    env: { BIMYARD_API_KEY: key, BIMYARD_HOST: '127.0.0.1', BIMYARD_LOG_LEVEL: 'error' },
    stdio: ['ignore', 'ignore', 'inherit'],
    reject: false,
  });
  const stop = async (): Promise<void> => {
    child.kill();
    await child;
  };

  const deadline = Date.now() + START_LIMIT_MS;
  while (!(await fetch(`${origin}/health`).catch(() => undefined))?.ok) {
    if (child.exitCode !== null || Date.now() > deadline) {
      await stop();
      throw new Error('The server did not start. Run `npm start` to see why.');
    }
    await setTimeout(100);
  }

  const request = async <T>(method: string, path: string, body?: FormData | object): Promise<T> => {
    const isJson = body !== undefined && !(body instanceof FormData);
    const reply = await fetch(origin + path, {
      method,
      headers: { authorization: `Bearer ${key}`, ...(isJson && { 'content-type': 'application/json' }) },
      body: isJson ? JSON.stringify(body) : body,
    });
    const value = JSON.parse((await reply.text()) || 'null');
    if (!reply.ok) throw new Refusal(reply.status, value?.detail);
    return value;
  };
  return { request, stop };
}

async function freePort(): Promise<number> {
  const listener = createServer().listen(0, '127.0.0.1');
  await once(listener, 'listening');
  const { port } = listener.address() as AddressInfo;
  await once(listener.close(), 'close');
  return port;
}
