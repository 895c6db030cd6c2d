import { Ajv } from 'ajv';
import supertest from 'supertest';
import { expect } from 'vitest';
import { SpatialNode } from '../../src/model/spatial-tree.js';
import { ProblemDocument } from '../../src/routes/problems.js';
import { TOOLS } from '../../src/tools/registry.js';

const ajv = new Ajv({ strict: false, schemas: [SpatialNode], addUsedSchema: false });

function expectToFit(schema, value) {
  const withoutIds = (key, field) => (key === '$id' ? undefined : field);
  schema[CHECK] ??= ajv.compile(JSON.parse(JSON.stringify(schema, withoutIds)));
  expect(schema[CHECK](value) ? [] : schema[CHECK].errors).toEqual([]);
}
const CHECK = Symbol('check');

/** Calls a server as a user does. Every tool reply is checked against its schema, and every error against RFC 9457. */
export class Client {
  constructor(
    readonly url: string,
    readonly key: string,
    readonly id?: string,
  ) {}

  /** A supertest request that carries the key. */
  http(method: 'get' | 'post' | 'put' | 'patch' | 'delete', path: string) {
    return supertest(this.url)[method](path).set('authorization', `Bearer ${this.key}`);
  }

  /** The raw response of a tool, in this client's session. */
  post(tool: string, input: object = {}) {
    return this.http('post', `/tools/${tool}`).send({ session_id: this.id, ...input });
  }

  /** The answer of a call that must succeed. */
  async call(tool: string, input: object = {}) {
    const { status, body } = await this.post(tool, input);
    expect(status, `${tool}: ${body.detail}`).toBe(200);
    expectToFit(TOOLS.get(tool).output, body);
    return body;
  }

  /** The problem document of a call that must fail. */
  async fail(tool: string, input: object = {}) {
    return problemOf(await this.post(tool, input));
  }

  /** A client for a new session, with the file open if one is given. */
  async session(options: object = {}, file?: { name: string; bytes: Buffer }) {
    const request = this.http('post', '/sessions');
    const { status, body } = await (file
      ? request.field({ ...options }).attach('file', file.bytes, file.name)
      : request.send(options));
    expect(status, body.detail).toBe(201);
    return new Client(this.url, this.key, body.id);
  }

  /** A client for the same session with a new key. The owner is the root key's unless given. */
  async withKey(options: object) {
    const { body } = await this.http('post', '/keys')
      .send({ name: 'test', owner: 'root', ...options })
      .expect(201);
    return new Client(this.url, body.key, this.id);
  }

  get path() {
    return `/sessions/${this.id ?? 'default'}`;
  }

  async info() {
    return (await this.http('get', this.path).expect(200)).body;
  }

  upload(name: string, bytes: Buffer | string) {
    return this.http('put', `${this.path}/files/${encodeURIComponent(name)}`)
      .type('application/octet-stream')
      .send(Buffer.from(bytes));
  }

  async download(name: string, query: object = {}): Promise<Buffer> {
    return (
      await this.http('get', `${this.path}/files/${encodeURIComponent(name)}`)
        .query(query)
        .responseType('blob')
        .expect(200)
    ).body;
  }

  async fileNames(): Promise<string[]> {
    return (await this.http('get', `${this.path}/files`).expect(200)).body.files.map((file) => file.name);
  }

  /** The bytes of a picture, a PNG unless told otherwise. */
  async picture(input: object = {}): Promise<Buffer> {
    const { status, body } = await this.http('post', '/screenshot')
      .send({ session_id: this.id, format: 'png', ...input })
      .responseType('blob');
    expect(status, status === 200 ? '' : String(body)).toBe(200);
    return body;
  }
}

export function problemOf({ status, type, body }) {
  expect(status, JSON.stringify(body).slice(0, 300)).toBeGreaterThanOrEqual(400);
  expect(type).toBe('application/problem+json');
  expectToFit(ProblemDocument, body);
  expect(body.status).toBe(status);
  expect(body.hint).not.toBe('');
  expect(JSON.stringify(body)).not.toMatch(/bimyard-scratch|node_modules/);
  return body;
}
