import { beforeAll, describe, expect, test } from 'vitest';
import { inDrawingOrder, shortened } from '../../src/picture/text.js';
import { Gallery } from '../../src/store/gallery.js';
import { problemOf } from '../support/client.js';
import { sampleFile } from '../support/models.js';
import { pixelsOf } from '../support/pixels.js';
import { useFolder, useServer } from '../support/server.js';

const used = useServer();
const folder = useFolder();
const FAR = [2_500_000, 6_000_000, 800];

const isDark = (rgb) => Math.max(...rgb) < 90;
const isHighlight = ([r, g, b]) => r > 160 && g < 70 && b > g && b < 120;
const isBrick = ([r, g, b]) => r > g + 40 && g > b;

/** The answer, with its pixels, and for a view from above the colour at a point of the model. */
async function shoot(input, client = used.api) {
  const reply = await client.call('get_viewport_screenshot', { format: 'png', inline: true, ...input });
  const pixels = await pixelsOf(Buffer.from(reply.image_base64, 'base64'));
  const { view_location, metres_per_pixel } = reply.viewport;
  const place = (x, y) => ({
    x: 0.5 + (x - view_location[0]) / metres_per_pixel / reply.width,
    y: 0.5 - (y - view_location[1]) / metres_per_pixel / reply.height,
  });
  return { ...reply, pixels, place, above: (x, y) => pixels.at(place(x, y).x, place(x, y).y) };
}

const visible = async (input) =>
  (await shoot({ include_objects: true, max_objects: 200, ...input })).viewport.objects_in_view;
const classesIn = (objects) => [...new Set(objects.map(({ ifc_class }) => ifc_class))].sort();
const boundsOf = async (name_contains, client = used.api) =>
  (await client.call('list_elements', { name_contains, include_bounds: true })).elements[0].bounds;
const middleOf = ({ min, max }) => min.map((value, axis) => (value + max[axis]) / 2);

describe('a plan', () => {
  test('fills the walls that it cuts, and leaves windows and rooms open', async () => {
    const [plan, high] = [await shoot({ view: 'plan' }), await shoot({ view: 'plan', cut_height: 2.6 })];
    const window = (await used.api.call('list_elements', { ifc_class: 'IfcWindow', include_bounds: true })).elements[0]
      .bounds;
    const inReveal = [middleOf(window)[0] + 0.1, -0.1];
    expect(plan.plan).toMatchObject({ storey: 'Ground Floor', cut_at: 1.2 });
    expect(
      [plan.above(0.5, 0), plan.above(...inReveal), plan.above(1, 1), high.above(...inReveal)].map(isDark),
    ).toEqual([true, false, false, true]);
  });

  test('names its rooms with their areas, which it measures where none are stored', async () => {
    const stored = await shoot({ view: 'plan', storey: 'First Floor' });
    const { classes } = await used.api.call('get_quantities', { ifc_classes: ['IfcSpace'], storey: 'First Floor' });
    expect(stored.plan.rooms.reduce((sum, { area }) => sum + area, 0)).toBeCloseTo(
      classes.IfcSpace.quantities.NetFloorArea.sum,
      3,
    );

    const session = await used.api.session({}, used.sample);
    await session.call('edit_elements', { ifc_class: 'IfcSpace', remove_properties: { Qto_SpaceBaseQuantities: [] } });
    const measured = await shoot({ view: 'plan', storey: 'First Floor' }, session);
    expect(measured.plan.rooms).toEqual(
      stored.plan.rooms.map((room) => ({ ...room, area: expect.closeTo(room.area, 3), area_source: 'measured' })),
    );

    // Two names of one length give different ink only if their letters are really drawn.
    const [x, y] = middleOf(await boundsOf('IfcSpace/Kitchen'));
    const inkOf = async (Name) => {
      await session.call('edit_elements', { ifc_class: 'IfcSpace', storey: 'Ground Floor', attributes: { Name } });
      const { above } = await shoot({ view: 'plan' }, session);
      return Array.from({ length: 800 }, (_, at) =>
        Number(above(x - 0.5 + (at % 40) / 40, y + Math.floor(at / 40) / 50)[0] < 150),
      ).join('');
    };
    const inks = [];
    for (const name of ['台所', '居間', 'مطبخ', 'غرفة', '<b>%s']) inks.push(await inkOf(name));
    expect(inks.every((ink) => ink.includes('1'))).toBe(true);
    expect(new Set(inks).size).toBe(inks.length);
  });

  test('has a scale bar of a round length', async () => {
    const { pixels, viewport } = await shoot({ view: 'plan' });
    const row = pixels.all.slice(438 * 800, 438 * 800 + 93).map(isDark);
    expect((row.lastIndexOf(true) + 1 - row.indexOf(true)) * viewport.metres_per_pixel).toBeCloseTo(2, 1);
  });
});

describe('cuts and picks, far from the origin and in millimetres', () => {
  let far;
  beforeAll(async () => {
    far = await used.api.session({}, await sampleFile(used.api, { origin: FAR, length_unit: 'millimetre' }));
  });
  const local = (point) => point.map((value, axis) => value - FAR[axis]);

  test('a pick gives the element and the point on it, or nothing on the ground', async () => {
    const plan = await shoot({ view: 'plan' }, far);
    const { object, point } = await far.call('pick', { view: 'plan', ...plan.place(FAR[0] + 0.6, FAR[1]) });
    expect(object).toMatchObject({ name: 'IfcWall/South wall', ifc_class: 'IfcWall' });
    expect(local(point)).toEqual([expect.closeTo(0.6, 1), expect.closeTo(0, 1), expect.closeTo(1.2, 2)]);
    expect(await far.call('pick', { x: 0.01, y: 1 })).toEqual({ object: null, point: null });
  });

  test.each([
    {},
    { highlight: { name_contains: 'East wall' }, ghost: true },
    { zoom: 1.5, pan: [0.1, -0.05], steady: true },
  ])('in perspective with %j, a mark picks its own element, on its face', async (input) => {
    const { viewport } = await shoot({ marks: true, ...input }, far);
    const { mark_at, global_id } = viewport.objects_in_view.find(({ name }) => name === 'IfcWall/East wall');
    const { object, point } = await far.call('pick', { x: mark_at[0], y: mark_at[1], ...input });
    expect([object.global_id, point[0]]).toEqual([
      global_id,
      expect.closeTo((await boundsOf('IfcWall/East wall', far)).max[0], 2),
    ]);
  });

  test.each([
    [{ section_axis: 'x', section_at: FAR[0] + 8 }, 0, 8],
    [{ section_axis: 'x', section_at: FAR[0] + 8, view: 'left' }, 0, 8],
    [{ section_axis: 'y', section_at: FAR[1] + 3 }, 1, 3],
    [{ section_axis: 'z', section_at: FAR[2] - 0.1 }, 2, -0.1],
  ])('the section %j shows a filled face in its plane', async (section, axis, at) => {
    const input = { ...section, isolate: { ifc_class: 'IfcSlab', storey: 'Ground Floor' }, zoom: 4 };
    expect(isDark((await shoot(input, far)).pixels.at(0.5, 0.5))).toBe(true);
    expect(local((await far.call('pick', { x: 0.5, y: 0.5, ...input })).point)[axis]).toBeCloseTo(at, 2);
  });

  test('a clipping box keeps only what is in it', async () => {
    const clip_box = [1, -1, -1, 5, 2, 1].map((side, at) => side + FAR[at % 3]);
    const { pixels, viewport } = await shoot({ view: 'top', clip_box, include_objects: true }, far);
    const [left, right] = [0, 2].map((side) =>
      Math[side ? 'max' : 'min'](...viewport.objects_in_view.map(({ box }) => box[side])),
    );
    expect((right - left) * pixels.width * viewport.metres_per_pixel).toBeCloseTo(4, 1);
  });
});

describe('choosing elements', () => {
  const doors = { ifc_class: 'IfcDoor' };

  test('a highlight is hidden by what is in front, unless the rest are ghosts', async () => {
    const [plain, ghosted] = [
      await shoot({ highlight: doors }),
      await shoot({ highlight: doors, ghost: true, include_objects: true }),
    ];
    expect(plain.pixels.share(isHighlight)).toBeGreaterThan(0);
    expect(ghosted.pixels.share(isHighlight)).toBeGreaterThan(5 * plain.pixels.share(isHighlight));
    expect([plain.pixels.share(isBrick) > 0.03, ghosted.pixels.share(isBrick)]).toEqual([true, 0]);
    expect(ghosted.viewport.objects_in_view.map(({ ifc_class }) => ifc_class)).toEqual(Array(8).fill('IfcDoor'));
  });

  test('the view can fit the highlight, given by GlobalIds in a query string too', async () => {
    const [{ global_id }] = (await used.api.call('list_elements', { name_contains: 'IfcColumn' })).elements;
    const [, top, , bottom] = (
      await visible({ highlight: [global_id], ghost: true, fit: 'highlighted', view: 'front' })
    )[0].box;
    expect(bottom - top).toBeCloseTo(0.9, 1);
    const get = async (highlight) =>
      (await used.api.http('get', '/screenshot').query({ highlight, format: 'png' }).expect(200)).body;
    const posted = await used.api.picture({ highlight: [global_id] });
    expect(
      [await get(global_id), await get(JSON.stringify({ global_ids: [global_id] }))].map((image) =>
        image.equals(posted),
      ),
    ).toEqual([true, true]);
  });

  test('isolate keeps only its own, spaces too, and hide uncovers', async () => {
    expect(classesIn(await visible({ isolate: { selector: 'IfcSpace, IfcColumn' } }))).toEqual([
      'IfcColumn',
      'IfcSpace',
    ]);
    expect(classesIn(await visible({ view: 'top', hide: { ifc_class: 'IfcRoof' } }))).toEqual(
      expect.arrayContaining(['IfcBeam', 'IfcWall']),
    );
    expect((await used.api.fail('get_viewport_screenshot', { hide: ['nope'] })).code).toBe('element_not_found');
  });
});

describe('color_by', () => {
  const hueOf = (rgb) => rgb.map((channel) => channel / Math.max(...rgb));
  const colorOfWall = async (input, name) => {
    const { pixels, viewport, legend } = await shoot({ ...input, include_objects: true, view: 'back' });
    const [left, top, right] = viewport.objects_in_view.find((object) => object.name === name).box;
    return { legend, hue: hueOf(pixels.at((left + right) / 2, top + 0.02)) };
  };

  test.each([
    ['storey', 'Ground Floor'],
    ['material', 'Brick'],
    ['class', 'IfcWall'],
    ['Pset_WallCommon.IsExternal', 'true'],
    ['Name', 'North wall'],
  ])('%s gives the north wall the colour of "%s"', async (color_by, label) => {
    const { legend, hue } = await colorOfWall({ color_by, isolate: { ifc_class: 'IfcWall' } }, 'IfcWall/North wall');
    expect(hue).toEqual(
      hueOf(legend.entries.find((entry) => entry.label === label).color).map((channel) => expect.closeTo(channel, 0.8)),
    );
    expect(new Set(legend.entries.map(({ color }) => String(color))).size).toBe(legend.entries.length);
    expect(legend.entries.reduce((sum, { count }) => sum + count, 0)).toBe(14);
  });

  test('numbers get a ramp, and things without a value are counted apart', async () => {
    const { legend, hue } = await colorOfWall({ color_by: 'Qto_WallBaseQuantities.Width' }, 'IfcWall/North wall');
    expect(legend).toMatchObject({ kind: 'ramp', min: 0.12, max: 0.3 });
    expect(legend.entries.at(-1).label).toBe('(none)');
    expect(hue).toEqual(hueOf(legend.entries.at(-2).color).map((channel) => expect.closeTo(channel, 0.8)));
  });

  test('a drawn legend stands beside the model, with each colour in it', async () => {
    const { pixels, legend, viewport } = await shoot({
      color_by: 'type',
      draw_legend: true,
      include_objects: true,
      view: 'front',
    });
    const right = Math.max(...viewport.objects_in_view.map(({ box }) => box[2]));
    const beside = new Set(pixels.all.filter((_, at) => (at % 800) / 800 > right).map(String));
    for (const { color } of legend.entries)
      expect(beside).toContain(String(color.map((channel) => Math.round(255 * channel))));
  });

  test('a name that nothing has is an error', async () => {
    expect((await used.api.fail('get_viewport_screenshot', { color_by: 'Pset_Wall.Nope' })).detail).toContain(
      'Pset_Wall.Nope',
    );
  });
});

test('marks are numbered in the order of the list, drawn, and lie within their boxes', async () => {
  const [plain, marked] = [await shoot({}), await shoot({ marks: true, max_objects: 12 })];
  expect(marked.viewport.objects_in_view.map(({ mark }) => mark)).toEqual(
    Array.from({ length: 12 }, (_, at) => at + 1),
  );
  for (const { mark_at, box } of marked.viewport.objects_in_view) {
    expect(mark_at.map((value, axis) => value >= box[axis] && value <= box[axis + 2])).toEqual([true, true]);
  }
  expect(marked.pixels.share(isDark)).toBeGreaterThan(plain.pixels.share(isDark) + (12 * 100) / (800 * 450));
});

test('a steady view keeps one distance, and crops nothing from any angle', async () => {
  const input = { steady: true, max_size: 200, height: 200, isolate: { ifc_class: 'IfcWall' } };
  const shots = await Promise.all([0, 35, 90].map((elevation) => shoot({ ...input, azimuth: 50, elevation })));
  expect(new Set(shots.map(({ viewport }) => viewport.view_distance)).size).toBe(1);
  for (const { pixels } of shots) expect(pixels.box().every((edge) => edge > 0 && edge < 1)).toBe(true);
});

test('the shares of what is visible add up to what is drawn', async () => {
  const { pixels, viewport } = await shoot({ include_objects: true, max_objects: 200 });
  expect(viewport.objects_in_view.reduce((sum, { share }) => sum + share, 0)).toBeCloseTo(pixels.share(), 2);
});

test('a contact sheet holds each view as it is on its own', async () => {
  const sheet = await shoot({ views: ['iso', 'plan', 'front'], max_size: 802, height: 452 });
  const front = await shoot({ view: 'front', max_size: 400, height: 225 });
  expect(sheet.tiles.map(({ view }) => view)).toEqual(['iso', 'plan', 'front']);
  expect(sheet.pixels.all.slice(400 * 802, 400 * 802 + 400)).toEqual(front.pixels.all.slice(173 * 400, 174 * 400));
  expect(sheet.plan.rooms).toHaveLength(4);
});

test.each([
  [{ views: ['top'], view: 'iso' }],
  [{ section_at: 2 }],
  [{ clip_box: [0, 0, 0, 1, 0, 1] }],
  [{ ghost: true }],
  [{ draw_legend: true }],
  [{ shading: 'rendered', view: 'plan' }],
])('%j is refused, not half honoured', async (input) => {
  expect((await used.api.fail('get_viewport_screenshot', input)).code).toBe('invalid_input');
});

test('labels are cut between letters, and right-to-left text is joined and reversed', () => {
  expect(shortened('e\u0301e\u0301e\u0301e\u0301e\u0301e\u0301\nnext', 2.2)).toBe('e\u0301e\u0301…');
  expect(inDrawingOrder('חדר 12')).toBe('12 רדח');
  expect(inDrawingOrder('باب')).toBe('\uFE8F\uFE8E\uFE91');
});

describe('the gallery', () => {
  test('show keeps numbered pictures, for that session alone, and makes no revision', async () => {
    const session = await used.api.session({}, used.sample);
    const first = await session.call('show', { label: '<b>家</b>', inline: true });
    await session.call('show', { options: { view: 'plan' } });
    const { count, recent, latest_png } = await session.call('gallery');
    expect([count, recent.map(({ n, label }) => [n, label])]).toEqual([
      2,
      [
        [1, '<b>家</b>'],
        [2, null],
      ],
    ]);
    expect((await session.http('get', first.file).expect('content-type', 'image/png')).body.toString('base64')).toBe(
      first.image_base64,
    );
    expect((await fetch(latest_png)).status).toBe(200);
    expect((await session.info()).revision).toBe(1);
    expect(problemOf(await used.api.http('get', '/sessions/default/gallery/1')).code).toBe('not_found');
  });

  test('the oldest go when it is full, and numbers go on after a restart', async () => {
    const open = () => new Gallery(`${folder}/gallery`, { pictures: 3, bytes: 25 });
    const before = open();
    for (const label of ['a', 'b', 'c']) await before.add(Buffer.alloc(10), label);
    const after = open();
    await after.add(Buffer.from('d'), 'd');
    expect((await after.list()).map(({ n, label }) => n + label)).toEqual(['2b', '3c', '4d']);
    await expect(after.read(1)).rejects.toMatchObject({ code: 'not_found' });
  });
});
