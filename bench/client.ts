import { Agent, type OutgoingHttpHeaders, request } from 'node:http';

/** A lean keep-alive client. It parses nothing, so that its own work is a small part of a timed call. */
export class Client {
  private readonly agent = new Agent({ keepAlive: true });
  private readonly port: string;

  constructor(
    url: string,
    private readonly key: string,
  ) {
    this.port = new URL(url).port;
  }

  /** Gives the reply's bytes. Throws unless it is a success with content, or a 204. */
  send(method: string, path: string, body?: Buffer | string, extra?: OutgoingHttpHeaders): Promise<Buffer> {
    const type = body === undefined ? {} : { 'content-type': 'application/json' };
    const headers = { authorization: `Bearer ${this.key}`, ...type, ...extra };
    return new Promise((resolve, reject) => {
      request({ host: '127.0.0.1', port: this.port, agent: this.agent, method, path, headers }, (reply) => {
        const chunks: Buffer[] = [];
        reply.on('data', (chunk) => chunks.push(chunk)).on('error', reject);
        reply.on('end', () => {
          const [bytes, status] = [Buffer.concat(chunks), reply.statusCode ?? 0];
          if (status === 204 || (status < 300 && bytes.length > 0)) resolve(bytes);
          else reject(new Error(`${method} ${path} gave HTTP ${status}: ${bytes.length ? bytes : 'no content'}`));
        });
      })
        .on('error', reject)
        .end(body);
    });
  }
}

export function parse<Value>(bytes: Buffer): Value {
  return JSON.parse(bytes.toString());
}
