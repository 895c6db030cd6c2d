import type { AddressInfo } from 'node:net';
import type { Logger } from 'pino';
import { LaunchFailure } from './blender/process.js';
import { type App, buildApp } from './routes/app.js';
import { explainLaunchFailure } from './runtime/probe.js';
import type { Runtime } from './runtime/runtime.js';
import { type Services, startServices } from './services.js';
import type { Settings } from './settings.js';
import { StartupError } from './startup-error.js';

/** Calls in progress get this long to finish. Whatever is cut short after that was never acknowledged. */
const DRAIN_MS = 5000;

export interface Server {
  app: App;
  services: Services;
  url: string;
  close(): Promise<void>;
}

/** `prepare` runs before the first request can arrive. */
export async function startServer(
  settings: Settings,
  runtime: Runtime,
  log: Logger,
  prepare?: (services: Services) => Promise<void>,
): Promise<Server> {
  const services = await startServices(settings, runtime, log).catch((error) => {
    throw error instanceof LaunchFailure ? explainLaunchFailure(runtime, error) : error;
  });
  try {
    const app = await buildApp(services);
    await prepare?.(services);
    await app.listen({ host: settings.host, port: settings.port }).catch((error: NodeJS.ErrnoException) => {
      const cause = error.code === 'EADDRINUSE' ? 'another program is using it' : error.message;
      throw new StartupError(
        `Port ${settings.port} of ${settings.host} cannot be used: ${cause}. Choose another with --port.`,
      );
    });
    const close = async (): Promise<void> => {
      const cutOff = setTimeout(() => app.server.closeAllConnections(), DRAIN_MS);
      await app.close();
      clearTimeout(cutOff);
      await services.close();
    };
    return { app, services, url: urlOf(app.server.address() as AddressInfo), close };
  } catch (error) {
    await services.close();
    throw error;
  }
}

function urlOf({ address, port }: AddressInfo): string {
  if (address === '0.0.0.0' || address === '::') return `http://127.0.0.1:${port}`;
  return `http://${address.includes(':') ? `[${address}]` : address}:${port}`;
}
