import { describe, expect, it, vi } from 'vitest';
import { useServer } from '../support/server.js';
import { ADD_CUBE, column, entitiesIn, KITCHEN, namesOf, note, noteOf, ownObjects, savedEntities } from './looking.js';

const used = useServer({ allowExec: true, allowUnconfinedExec: true });
const call = (tool, input = {}) => used.api.call(tool, input);
const revision = async () => (await used.api.info()).revision;

describe('revisions', () => {
  it('has nothing to undo in a new session', async () => {
    expect(await used.api.fail('undo', { steps: 2 })).toMatchObject({ code: 'nothing_to_undo', status: 409 });
  });

  it('lets only one of two edits that expect the same revision through', async () => {
    const expected_revision = await revision();
    const replies = await Promise.all(
      ['a', 'b'].map((text) => used.api.post('edit_elements', { ...note(text), expected_revision })),
    );
    expect(replies.map(({ status }) => status).sort()).toEqual([200, 409]);
    expect(replies.find(({ status }) => status === 409).body).toMatchObject({
      code: 'stale_revision',
      revision: expected_revision + 1,
    });
  });

  it('makes an edit once under one Idempotency-Key, even if the retry overlaps it', async () => {
    const send = (name) => used.api.post('create_elements', column(name)).set('idempotency-key', 'once');
    const [first, second] = await Promise.all([send('Once'), send('Once')]);
    expect([first.status, second.body]).toEqual([200, first.body]);
    expect(await namesOf(used.api, { name_contains: 'Once' })).toEqual(['IfcColumn/Once']);
    expect((await send('Other')).body.code).toBe('idempotency_key_reused');
  });

  it('does not take a dry run for the edit that had its key, or the other way round', async () => {
    const send = (dry_run) =>
      used.api.post('create_elements', { ...column('Tried'), dry_run }).set('idempotency-key', 'dry');
    const before = await revision();
    await send(true);
    expect((await send(false)).body.revision).toBe(before + 1);
    expect((await send(true)).body).toMatchObject({ dry_run: true, revision: before + 1 });
  });

  it('takes the model and the scene back together, and forward again', async () => {
    await call('edit_elements', note('marked'));
    const { checkpoint } = await call('checkpoint', { label: 'Größe' });
    await call('call_operator', ADD_CUBE);
    const latest = await call('edit_elements', note('later'));
    const seen = async () => [await noteOf(used.api), (await ownObjects(used.api)).length];

    await call('undo');
    expect(await seen()).toEqual(['marked', 1]);
    await call('undo');
    expect(await seen()).toEqual(['marked', 0]);
    await call('restore', { revision: latest.revision });
    expect(await seen()).toEqual(['later', 1]);
    await call('restore', { checkpoint_id: checkpoint });
    expect(await seen()).toEqual(['marked', 0]);
    await call('undo');
    expect(await seen()).toEqual(['later', 1]);

    const listed = await call('list_revisions', { limit: 3 });
    expect(listed.revisions.map(({ tool }) => tool)).toEqual(['undo', 'restore', 'restore']);
    expect(listed.checkpoints).toEqual([{ checkpoint, label: 'Größe', revision: latest.revision - 2 }]);
    expect((await used.api.fail('restore', { revision: 9999 })).code).toBe('not_found');
  });

  it('saves every untouched entity as it was, keeps text, and keeps the upload', async () => {
    const text = "Küche 台所 🏠 it's \\ here";
    await call('restore', { revision: 1 });
    const bytes = Buffer.from(String(used.sample.bytes).replace("'Kitchen'", "'K\\X2\\00FC\\X0\\che'"));
    await used.api.upload('own.ifc', bytes);
    await call('open_file', { filepath: 'own.ifc' });
    await call('edit_elements', { names: ['IfcSpace/Küche'], attributes: { Description: text } });
    expect((await used.api.info()).unsaved_edits).toBe(true);
    await call('save_ifc_file');
    expect((await used.api.info()).unsaved_edits).toBe(false);

    const [before, after] = [entitiesIn(bytes), entitiesIn(await used.api.download('own.ifc'))];
    expect(Object.keys(after)).toEqual(Object.keys(before));
    expect(Object.keys(after).filter((id) => after[id] !== before[id])).toHaveLength(1);
    expect(await used.api.download('own.ifc', { original: true })).toEqual(bytes);
    await call('open_file', { filepath: 'own.ifc' });
    const { changes } = await call('edit_elements', { names: ['IfcSpace/Küche'], attributes: { Description: null } });
    expect(changes[0].old).toBe(text);
    await call('restore', { revision: 1 });
  });

  it('rolls back code that fails after it has edited', async () => {
    await used.api.http('patch', used.api.path).send({ allow_exec: true }).expect(200);
    await call('edit_elements', note('kept'));
    const before = await savedEntities(used.api);
    const code = "for wall in ifc.by_type('IfcWall'): ifc.remove(wall)\nifc.create_entity('IfcWall')\n1 / 0";
    expect(await call('execute_ifc_code', { code })).toMatchObject({ success: false });
    expect(await savedEntities(used.api)).toEqual(before);
  });

  it('finds an element by its GlobalId after undoing its replacement', async () => {
    const code =
      "old = ifc.by_type('IfcColumn')[0]\nresult = old.GlobalId\nifc.remove(old)\nifc.create_entity('IfcMember', result)";
    const { result } = await call('execute_ifc_code', { code });
    await call('undo');
    expect((await call('execute_ifc_code', { code: `result = ifc.by_guid('${result}').is_a()` })).result).toBe(
      'IfcColumn',
    );
  });

  it('undoes the removal of bundled sets, which IfcOpenShell cannot make', async () => {
    const bundle = [
      "#90001=IFCPROPERTYSET('1MdMOSJ7D8ZhO5vPM1BSM9',$,'A',$,(#90002));",
      "#90002=IFCPROPERTYSINGLEVALUE('B',$,IFCINTEGER(1),$);",
      "#90003=IFCRELDEFINESBYPROPERTIES('3MdMOSJ7D8ZhO5vPM1BSM9',$,$,$,(#1),IFCPROPERTYSETDEFINITIONSET((#90001)));",
    ];
    await used.api.upload('bundle.ifc', String(used.sample.bytes).replace('DATA;', ['DATA;', ...bundle].join('\n')));
    await call('open_file', { filepath: 'bundle.ifc' });
    await call('edit_elements', note('kept'));
    const before = await savedEntities(used.api);
    await call('execute_ifc_code', { code: 'ifc.remove(ifc.by_id(90003))' });
    await call('undo');
    expect(await savedEntities(used.api)).toEqual(before);
  });
});

describe('long calls', () => {
  const slow = (seconds) => ({ code: `import time\nifc.by_type('IfcSpace')[0].Name = 'Slow'\ntime.sleep(${seconds})` });
  const jobAt = async (url) => (await used.api.http('get', url).expect(200)).body;
  const until = (check) => vi.waitFor(check, { timeout: 30_000 });

  it('answers 202 with a job when asked to, and the job has the result', async () => {
    const { body, headers } = await used.api
      .post('edit_elements', note('job'))
      .set('prefer', 'respond-async')
      .expect(202);
    expect(headers.location).toBe(body.url);
    await until(async () => expect((await jobAt(body.url)).status).toBe('succeeded'));
    expect((await jobAt(body.url)).result).toMatchObject({ matched: 1, revision: await revision() });
    const stranger = await used.api.withKey({ owner: 'another', scopes: ['read'] });
    await stranger.http('get', body.url).expect(404);
  });

  it('answers as usual within `wait`', async () => {
    expect((await call('edit_elements', { ...note('quick'), wait: 60 })).matched).toBe(1);
  });

  it('cancels a waiting job and a running one, and neither is applied', async () => {
    const before = await revision();
    const running = (await used.api.post('execute_ifc_code', { ...slow(600), wait: 0.2 }).expect(202)).body;
    const waiting = (await used.api.post('edit_elements', { ...note('never'), wait: 0.05 }).expect(202)).body;
    expect([running.progress, waiting.progress]).toEqual(['Running', 'Waiting for earlier calls']);
    expect(await noteOf(used.api)).toBe('quick');
    for (const { url } of [waiting, running])
      expect((await used.api.http('delete', url).expect(200)).body).toMatchObject({
        status: 'cancelled',
        error: { code: 'cancelled' },
      });
    expect(await namesOf(used.api, { selector: 'IfcSpace, Name=Slow' })).toEqual([]);
    expect([await revision(), await noteOf(used.api)]).toEqual([before, 'quick']);
  });

  async function follow(headers = {}) {
    const reply = await fetch(`${used.api.url}${used.api.path}/events`, {
      headers: { authorization: `Bearer ${used.api.key}`, ...headers },
    });
    const reader = reply.body.pipeThrough(new TextDecoderStream()).getReader();
    let text = '';
    const readUntil = async (wanted) => {
      while (!text.includes(wanted)) text += (await reader.read()).value;
      return text;
    };
    return { readUntil, close: () => reader.cancel() };
  }

  it('never runs a call whose client left while it waited', async () => {
    const [before, events] = [await revision(), await follow()];
    const running = (await used.api.post('execute_ifc_code', { ...slow(600), wait: 0.05 }).expect(202)).body;
    const request = used.api.post('delete_elements', { names: [KITCHEN] });
    const gone = request.catch(() => 'left');
    await events.readUntil('"delete_elements","progress":"Waiting for earlier calls"');
    request.abort();
    expect(await gone).toBe('left');
    await used.api.http('delete', running.url).expect(200);
    expect((await call('edit_elements', note('after'))).revision).toBe(before + 1);
    await events.close();
  });

  it('streams revisions and progress, and catches up from Last-Event-ID', async () => {
    const before = await revision();
    const events = await follow({ 'last-event-id': String(before - 2) });
    await call('batch', { calls: [{ tool: 'edit_elements', input: note('streamed') }] });
    const text = await events.readUntil(`"revision":${before + 1},"tool":"batch"`);
    expect([...text.matchAll(/^id: (\d+)$/gm)].map(([, id]) => Number(id))).toEqual([before - 1, before, before + 1]);
    expect(text).toContain('event: progress\ndata: {"tool":"batch","progress":"Call 1 of 1: edit_elements"}');
    await events.close();
  });
});
