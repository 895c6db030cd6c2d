import { expect } from 'vitest';
import type { Client } from '../support/client.js';

/** Short ways to drive a session's Blender. */
export function driver(client: () => Client) {
  const call = (tool, input = {}) => client().call(tool, input);
  return {
    call,
    fail: (tool, input = {}) => client().fail(tool, input),
    op: (idname, params = {}, rest = {}) => call('call_operator', { idname, params, ...rest }),
    failOp: (idname, params = {}, rest = {}) => client().fail('call_operator', { idname, params, ...rest }),
    get: async (collection, name, path) => (await call('get_property', { collection, name, path })).value,
    set: (collection, name, path, value) => call('set_property', { collection, name, path, value }),
    failSet: (collection, name, path, value) => client().fail('set_property', { collection, name, path, value }),
    info: (name) => call('object_info', { name }),
    select: (...names) => call('select_objects', { names }),
    graph: () => call('scene_graph', { limit: 1000 }),
    names: async () => (await call('scene_graph', { limit: 1000 })).objects.map(({ name }) => name),
    /** The result of code that must succeed. */
    async run(code, tool = 'exec_python') {
      const reply = await call(tool, { code });
      expect(reply.success, reply.traceback).toBe(true);
      return reply.result;
    },
    /** Ends the session's Blender, which this test's own server started. */
    async kill() {
      process.kill((await client().info()).pid, 'SIGKILL');
      await expect.poll(async () => (await client().info()).pid, { timeout: 20_000 }).toBeNull();
    },
  };
}

export const near = (numbers, digits = 4) => numbers.map((value) => expect.closeTo(value, digits));
export const notesOf = (reply) => (reply.notes ?? []).join('\n');
export const datablock = (id_type, name) => ({ id_type, name });
