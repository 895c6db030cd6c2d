import { buffer } from 'node:stream/consumers';
import { beforeAll, describe, expect, test } from 'vitest';
import yazl from 'yazl';
import { sampleFile } from '../support/models.js';
import { pixelsOf } from '../support/pixels.js';
import { useServer } from '../support/server.js';

const used = useServer({ maxUploadMb: 2 });
let session;
let text: string;

beforeAll(async () => {
  session = await used.api.session({}, used.sample);
  text = used.sample.bytes.toString();
});

function zip(files: Record<string, string | Buffer>) {
  const archive = new yazl.ZipFile();
  for (const [name, content] of Object.entries(files)) archive.addBuffer(Buffer.from(content), name);
  archive.end();
  return buffer(archive.outputStream);
}

async function open(name, bytes) {
  await session.upload(name, bytes);
  return session.call('open_file', { filepath: name });
}

const wallsOf = async (client) =>
  (await client.call('list_elements', { ifc_class: 'IfcWall', include_bounds: true })).elements;

describe('a file as users really have it gives the same answers as a clean one', () => {
  test.each([
    ['with CRLF', 'house.ifc', () => text.replaceAll('\n', '\r\n')],
    ['with a byte order mark', 'HOUSE.IFC', () => `\uFEFF${text}`],
    ['with blank lines around it', 'дом 家.Ifc', () => `\n\n${text}\n\n\0`],
    ['zipped', 'house.ifcZIP', () => zip({ 'House.IFC': text })],
    [
      'zipped on a Mac, with a mark',
      'house.ifczip',
      () => zip({ 'a/house.ifc': `\uFEFF${text}`, '__MACOSX/a/._house.ifc': 'x' }),
    ],
    ['zipped but named .ifc', 'zipped.ifc', () => zip({ 'house.ifc': text })],
  ])('%s', async (_how, name, make) => {
    expect((await open(name, await make())).schema).toBe('IFC4');
    expect(await wallsOf(session)).toEqual(await wallsOf(used.api));
  });

  test('with letters typed in, not escaped', async () => {
    await open('typed.ifc', text.replace("'South wall'", "'Südwand 南 🧱'"));
    expect((await wallsOf(session))[0].name).toBe('IfcWall/Südwand 南 🧱');
  });

  test.each([
    [{ schema: 'IFC2X3', length_unit: 'foot' }, 'foot'],
    [{ schema: 'IFC4X3', length_unit: 'millimetre', origin: [2_500_000, 6_000_000, 0] }, 'millimetre'],
  ])('in %j', async (options, unit) => {
    const { bytes } = await sampleFile(used.api, options);
    // Exporters also write the earlier label of IFC4X3.
    expect((await open('other.ifc', bytes.toString().replace('IFC4X3_ADD2', 'IFC4X3'))).schema).toBe(options.schema);
    const [walls, expected] = [await wallsOf(session), await wallsOf(used.api)];
    const near = (numbers, shift = [0, 0, 0]) => numbers.map((value, axis) => expect.closeTo(value + shift[axis], 3));
    expect(walls.map(({ dimensions, bounds }) => [dimensions, bounds.min])).toEqual(
      expected.map(({ dimensions, bounds }) => [near(dimensions), near(bounds.min, options.origin)]),
    );
    const length = async (client) => (await client.call('get_quantities')).classes.IfcWall.quantities.Length;
    expect(await length(session)).toMatchObject({ unit, sum_si: expect.closeTo((await length(used.api)).sum_si, 4) });
    const [own, clean] = [await pixelsOf(await session.picture()), await pixelsOf(await used.api.picture())];
    const differing = own.all.filter((rgb, at) => rgb.some((channel, c) => Math.abs(channel - clean.all[at][c]) > 40));
    expect(differing.length / own.all.length).toBeLessThan(0.002);
  });

  test('with no products at all', async () => {
    const bare = `${text.slice(0, text.indexOf('DATA;'))}DATA;\n#1=IFCPROJECT('0000000000000000000001',$,'Bare',$,$,$,$,$,$);\nENDSEC;\nEND-ISO-10303-21;\n`;
    expect((await open('bare.ifc', bare)).objects).toBe(0);
    expect((await session.call('get_ifc_project_info')).warnings).toContain('The model has no products.');
    expect((await session.call('get_quantities', { by_storey: true })).by_storey).toEqual({});
    expect((await session.call('get_viewport_screenshot')).note).toMatch(/nothing to draw/);
  });

  test('with a reference that leads nowhere, which becomes a warning', async () => {
    await open('dangling.ifc', text.replace(/(IFCWALL\('[^']*',\$,'South wall',[^#]*)#\d+/, '$1#999999'));
    expect((await session.call('get_ifc_project_info')).warnings.join()).toContain('#999999');
    await session.call('edit_elements', { ifc_class: 'IfcRoof', attributes: { Tag: 'R' } });
    expect((await session.call('save_ifc_file')).notes).toEqual([expect.stringContaining('could not be read')]);
  });
});

describe('a bad file is refused with its cause, and the session keeps its model', () => {
  beforeAll(() => open('sample.ifc', text));

  test.each([
    ['empty', () => '', 'invalid_ifc', /is empty/],
    ['truncated', () => text.slice(0, text.length / 2), 'invalid_ifc', /truncated/],
    ['not IFC', () => '%PDF-1.7', 'invalid_ifc', /not an IFC file/],
    ['XML', () => '<?xml version="1.0"?>', 'invalid_ifc', /XML/],
    ['UTF-16', () => Buffer.from(`\uFEFF${text}`, 'utf16le'), 'invalid_ifc', /UTF-16/],
    ['Latin-1', () => Buffer.from(text.replace('South wall', 'Südwand'), 'latin1'), 'invalid_ifc', /not UTF-8.*dwand/],
    ['of another schema', () => text.replace("'IFC4'", "'IFC4X3_RC2'"), 'unsupported_schema', /IFC4X3_RC2/],
    ['broken syntax', () => text.replace('South wall', 'C:\\dir'), 'invalid_ifc', /not valid IFC.*offset/],
    ['a zip of no model', () => zip({ 'a.txt': 'a' }), 'invalid_ifc', /no \.ifc file/],
    ['a zip of two', () => zip({ 'a.ifc': text, 'b.ifc': text }), 'invalid_ifc', /a\.ifc, b\.ifc/],
    [
      'half a zip',
      async () => (await zip({ 'a.ifc': text })).subarray(0, 5000),
      'invalid_ifc',
      /truncated or damaged zip/,
    ],
    ['a zip that unpacks too large', () => zip({ 'a.ifc': Buffer.alloc(3_000_000) }), 'too_large', /Unpacked.*2 MiB/],
  ])('%s', async (_what, make, code, detail) => {
    const { revision } = await session.info();
    await session.upload('bad.ifc', await make());
    expect(await session.fail('open_file', { filepath: 'bad.ifc' })).toMatchObject({
      code,
      detail: expect.stringMatching(detail),
    });
    expect(await session.info()).toMatchObject({ revision, file: 'sample.ifc' });
    expect((await session.call('list_elements', { selector: `IfcWall, Name!="${_what}"` })).total).toBe(14);
  });
});

describe('save_ifc_file', () => {
  test('save-as needs overwrite for another file, and never repoints the session', async () => {
    await open('sample.ifc', text);
    expect(await session.call('save_ifc_file', { output_path: 'out/copy.ifc', reload: true })).toMatchObject({
      in_place: false,
    });
    expect(await session.download('out/copy.ifc')).toEqual(used.sample.bytes);
    expect((await session.fail('save_ifc_file', { output_path: 'out/copy.ifc' })).code).toBe('file_exists');
    await session.call('save_ifc_file', { output_path: 'out/copy.ifc', overwrite: true });
    expect(await session.call('save_ifc_file')).toMatchObject({ output_path: 'sample.ifc', in_place: true });
  });

  test('an .ifczip is written as a zip that opens again', async () => {
    await session.call('save_ifc_file', { output_path: 'packed.ifczip' });
    expect((await session.download('packed.ifczip')).subarray(0, 2).toString()).toBe('PK');
    await session.call('open_file', { filepath: 'packed.ifczip' });
    expect(await wallsOf(session)).toEqual(await wallsOf(used.api));
  });
});
