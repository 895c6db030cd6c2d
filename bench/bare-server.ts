import Fastify from 'fastify';

// The least that Fastify can do for a POST: parse its body, and send bytes that are already there.
const reply = Buffer.alloc(2 ** 24, ' ');
const app = Fastify();
app.post<{ Params: { bytes: string } }>('/reply/:bytes', ({ params }, response) => {
  response.type('application/json').send(reply.subarray(0, Number(params.bytes)));
});
process.send?.(await app.listen({ host: '127.0.0.1', port: 0 }));
