import sharp from 'sharp';
import supertest from 'supertest';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { problemOf } from '../support/client.js';
import { pixelsOf } from '../support/pixels.js';
import { useServer } from '../support/server.js';

const used = useServer();
const look = async (input = {}, client = used.api) => pixelsOf(await client.picture({ max_size: 480, ...input }));
const seen = async (input) =>
  (await used.api.call('get_viewport_screenshot', { include_objects: true, max_objects: 200, ...input })).viewport
    .objects_in_view;
const isBrick = ([r, g, b]) => r > g + 40 && g > b;

describe('framing', () => {
  const views = ['iso', 'top', 'bottom', 'front', 'back', 'left', 'right'].map((view) => ({ view }));
  test.each([...views, { azimuth: -200 }, { elevation: 90 }, { azimuth: 10, elevation: -45 }])(
    '%j has all in frame, large and centred',
    async (input) => {
      const [left, top, right, bottom] = (await look(input)).box();
      expect(Math.min(left, top, 1 - right, 1 - bottom)).toBeGreaterThan(0.04);
      expect(Math.max(right - left, bottom - top)).toBeGreaterThan(0.7);
      expect(Math.abs(left + right - 1)).toBeLessThan(0.1);
    },
  );

  test.each([
    [{ view: 'front' }, 'South', 'North'],
    [{ view: 'back' }, 'North', 'South'],
    [{ view: 'right' }, 'East', 'West'],
    [{ view: 'left' }, 'West', 'East'],
    [{ azimuth: 90, elevation: 0 }, 'East', 'West'],
  ])('%j faces the %s wall, which hides the %s one', async (input, near, far) => {
    const shares = Object.fromEntries((await seen(input)).map(({ name, share }) => [name, share]));
    expect(shares[`IfcWall/${near} wall`]).toBeGreaterThan(0.05);
    expect(shares[`IfcWall/${far} wall`] ?? 0).toBeLessThan(0.005);
  });

  test('it can fit the selection, which overlays show in orange', async () => {
    const session = await used.api.session({}, used.sample);
    expect((await session.fail('get_viewport_screenshot', { fit: 'selected' })).code).toBe('nothing_to_show');
    await session.call('select_objects', { ifc_class: 'IfcColumn' });
    const isOrange = ([r, g, b]) => r > 200 && g > 100 && g < 160 && b < 60;
    const orange = async (input) => (await look({ view: 'front', ...input }, session)).share(isOrange);
    expect(await orange({})).toBe(0);
    expect(await orange({ show_overlays: true, fit: 'selected' })).toBeGreaterThan(
      5 * (await orange({ show_overlays: true })),
    );
  });

  test('a view with an angle, a missing camera and an unknown storey are refused', async () => {
    const codeOf = async (input) => (await used.api.fail('get_viewport_screenshot', input)).code;
    expect(await codeOf({ view: 'top', azimuth: 3 })).toBe('invalid_input');
    expect(await codeOf({ view: 'camera' })).toBe('nothing_to_show');
    expect(await codeOf({ storey: 'Attic' })).toBe('storey_not_found');
  });
});

describe('what is drawn', () => {
  test("the model's own colours, with dark outlines, on a light ground", async () => {
    const picture = await look();
    expect(Math.min(...picture.at(0, 0))).toBeGreaterThan(240);
    expect(picture.share(isBrick)).toBeGreaterThan(0.03);
    expect(picture.share((rgb) => Math.max(...rgb) < 70)).toBeGreaterThan(0.003);
  });

  test('glass shows what is behind it', async () => {
    const windows = (await seen({ view: 'iso', max_size: 1600 })).filter(({ ifc_class }) => ifc_class === 'IfcWindow');
    const [left, top, right, bottom] = windows[0].box;
    const picture = await look({ max_size: 1600 });
    const across = Array.from({ length: 400 }, (_, at) =>
      picture.at(left + ((right - left) * (at % 20)) / 20, top + ((bottom - top) * Math.floor(at / 20)) / 20),
    );
    // One flat pane in one light would be a single colour.
    expect(new Set(across.filter(([r, , b]) => b > r + 12).map(String)).size).toBeGreaterThan(2);
  });

  test('a storey shows only its own members, and never spaces or openings', async () => {
    const members = await used.api.call('list_elements', { storey: 'Ground Floor' });
    const shown = await seen({ view: 'top', storey: 'Ground Floor' });
    expect(members.elements.map(({ name }) => name)).toEqual(expect.arrayContaining(shown.map(({ name }) => name)));
    expect(shown.map(({ ifc_class }) => ifc_class)).toEqual(expect.arrayContaining(['IfcSlab', 'IfcWall']));
    expect(shown.filter(({ ifc_class }) => /Space|Opening/.test(ifc_class))).toEqual([]);
  });

  test('a class keeps its colour from shot to shot, and the legend matches the pixels', async () => {
    const legendOf = async (input) =>
      (await used.api.call('get_viewport_screenshot', { shading: 'class_colors', ...input })).class_legend;
    const whole = await legendOf({});
    expect(whole).toMatchObject(await legendOf({ storey: 'First Floor' }));
    const colors = Object.values(whole);
    for (const a of colors)
      expect(colors.filter((b) => Math.hypot(...a.map((value, c) => value - b[c])) < 0.2)).toEqual([a]);
    const roof = (await look({ shading: 'class_colors', view: 'top' })).at(0.5, 0.3);
    expect(roof.map((channel) => channel / 255)).toEqual(whole.IfcRoof.map((channel) => expect.closeTo(channel, 0.6)));
  });

  test('a wireframe has only lines, and overlays add a grid around the model', async () => {
    const [solid, wires, grid] = [
      await look(),
      await look({ shading: 'wireframe' }),
      await look({ show_overlays: true }),
    ];
    expect(wires.share(isBrick)).toBe(0);
    expect(wires.box()).toEqual(solid.box().map((edge) => expect.closeTo(edge, 1.7)));
    expect(grid.box()[0]).toBeLessThan(solid.box()[0] - 0.05);
  });

  test.each([
    ['material', 'front'],
    ['rendered', 'iso'],
  ])(
    '%s is lit without lights, framed as a solid picture is, and leaves the scene as it was',
    async (shading, view) => {
      const before = await used.api.call('scene_graph');
      const picture = await look({ shading, view, max_size: 240 });
      expect(picture.share(isBrick)).toBeGreaterThan(0.02);
      expect(picture.box()).toEqual(
        (await look({ view, max_size: 240 })).box().map((edge) => expect.closeTo(edge, 1.3)),
      );
      expect(await used.api.call('scene_graph')).toEqual(before);
    },
  );
});

test('boxes lie on the picture, and a short list takes each class in turn', async () => {
  const boxes = (await seen({})).map(({ box }) => box);
  const around = [0, 1, 2, 3].map((side) => Math[side < 2 ? 'min' : 'max'](...boxes.map((box) => box[side])));
  expect(around).toEqual((await look({ max_size: 800 })).box().map((edge) => expect.closeTo(edge, 2)));
  const { viewport } = await used.api.call('get_viewport_screenshot', { include_objects: true, max_objects: 5 });
  expect(new Set(viewport.objects_in_view.map(({ ifc_class }) => ifc_class)).size).toBe(5);
  expect(viewport).toMatchObject({ objects_in_view_total: boxes.length, objects_truncated: true });
});

describe('delivery', () => {
  afterEach(() => vi.useRealTimers());

  test.each([
    ['', 'jpeg', 800, 450],
    ['?format=png&max_size=4096', 'png', 4096, 2304],
    ['?format=webp&max_size=65&view=top&show_overlays=true', 'webp', 65, 37],
  ])('GET /screenshot%s is the image itself', async (query, format, width, height) => {
    const { body } = await used.api.http('get', `/screenshot${query}`).expect('content-type', `image/${format}`);
    expect(await sharp(body).metadata()).toMatchObject({ format, width, height });
  });

  test('a shot holds no state', async () => {
    const [first, { revision }] = [await used.api.picture(), await used.api.info()];
    await used.api.picture({
      view: 'top',
      storey: 'First Floor',
      shading: 'class_colors',
      show_overlays: true,
      max_size: 300,
    });
    expect((await used.api.picture()).equals(first)).toBe(true);
    expect((await used.api.info()).revision).toBe(revision);
  });

  test('a link needs no key, cannot be altered, and expires', async () => {
    const { image_url, image_base64 } = await used.api.call('get_viewport_screenshot', { inline: true });
    const follow = (url) => supertest(url).get('');
    expect((await follow(image_url).expect(200)).body.toString('base64')).toBe(image_base64);
    expect(problemOf(await follow(image_url.replace('/pictures/1', '/pictures/2'))).code).toBe('link_expired');
    expect(problemOf(await follow(image_url.split('?')[0])).code).toBe('link_expired');
    vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 3601_000 });
    expect(problemOf(await follow(image_url)).code).toBe('link_expired');
  });
});
