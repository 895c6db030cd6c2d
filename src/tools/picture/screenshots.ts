import { type Static, type TObject, Type } from '@sinclair/typebox';
import type { Format } from '../../picture/encoding.js';
import { Problem } from '../../problem.js';
import { Choice, Defaulted, Dictionary, Numbers } from '../../schema.js';
import { type Context, queryTool, Strict } from '../tool.js';
import { validate } from '../validation.js';
import { Inline, LinkedImage, LONGEST_EDGE, ShotInput, Viewport } from './schemas.js';
import { type Picture, sizeOf, takePicture } from './viewport.js';

export const getViewportScreenshot = queryTool({
  name: 'get_viewport_screenshot',
  group: 'Pictures',
  description:
    'Draws the model and the scene from any side or angle, whole or one storey, and gives a link to the picture. It can also list what is visible, with boxes. Spaces and openings are hidden. It changes nothing.',
  input: { ...ShotInput, inline: Inline },
  output: {
    ...LinkedImage,
    view: Type.String({ description: '"custom" for an angle.' }),
    fit: Type.String(),
    digest: Type.String({ description: 'The picture in a sentence.' }),
    class_legend: Type.Optional(Dictionary(Numbers(3, 'Red, green and blue, from 0 to 1.'))),
    viewport: Viewport,
  },
  example: { view: 'iso', include_objects: true, max_objects: 10 },
  async run(input, view, context) {
    const picture = await takePicture(view, input, sizeOf(input.max_size));
    const name = input.view ?? (input.azimuth === undefined && input.elevation === undefined ? 'iso' : 'custom');
    const subject = input.storey === undefined ? 'the scene' : `the storey "${input.storey}"`;
    const seen = picture.viewport.objects_in_view_total;
    return {
      ...(await linked(picture, input.format, input.inline, context)),
      view: name,
      fit: input.fit,
      digest: `A ${picture.width}×${picture.height} ${input.shading} picture of ${subject}, ${name} view${seen === undefined ? '' : `, with ${seen} objects visible`}.`,
      class_legend: picture.legend,
      viewport: picture.viewport,
    };
  },
});

/** The same shot for /screenshot, whose reply is the image itself. */
export const rawScreenshot = queryTool({
  name: 'get_viewport_screenshot',
  group: 'Pictures',
  description: 'Takes the inputs of get_viewport_screenshot, and answers with the image itself.',
  input: { ...ShotInput, inline: Inline },
  output: { image: Type.Uint8Array(), format: Type.String() },
  example: { view: 'iso' },
  async run(input, view) {
    const { image } = await takePicture(view, { ...input, include_objects: false }, sizeOf(input.max_size));
    return { image, format: input.format };
  },
});

const Edge = Type.Integer({ minimum: 16, maximum: LONGEST_EDGE, description: 'Pixels.' });
const ShotDefaults = Strict(ShotInput);

export const screenshot = queryTool({
  name: 'screenshot',
  group: 'Pictures',
  description:
    'Draws the scene through its camera, or through a temporary one that fits everything, and gives a link to a PNG. It changes nothing.',
  input: {
    width: Defaulted(Edge, 640),
    height: Defaulted(Edge, 480),
    source: Defaulted(
      Choice(['auto', 'render', 'viewport'], 'auto and render are the same. A headless Blender has no viewport.'),
      'auto',
    ),
    engine: Defaulted(
      Choice(['SOLID', 'CYCLES'], "SOLID shows materials' colours at once. CYCLES uses the lights, and takes seconds."),
      'SOLID',
    ),
    inline: Inline,
  },
  output: { ...LinkedImage, method: Choice(['render']), engine: Type.String(), temporary_camera: Type.Boolean() },
  example: { width: 640, height: 480 },
  async run({ width, height, source, engine, inline }, view, context) {
    if (source === 'viewport') {
      throw new Problem(
        'invalid_input',
        'A headless Blender has no viewport.',
        'Use source "auto", or get_viewport_screenshot.',
      );
    }
    const temporary = !(await view.sceneTable()).camera;
    const shot = {
      format: 'png',
      view: temporary ? 'iso' : 'camera',
      shading: engine === 'CYCLES' ? 'rendered' : 'solid',
    };
    validate(ShotDefaults, shot);
    const picture = await takePicture(view, shot as ShotInput, { width, height });
    return {
      ...(await linked(picture, 'png', inline, context)),
      method: 'render' as const,
      engine,
      temporary_camera: temporary,
    };
  },
});

async function linked(
  { image, width, height, note }: Picture,
  format: Format,
  inline: boolean,
  { baseUrl, services }: Context,
): Promise<Static<TObject<typeof LinkedImage>>> {
  return {
    image_url: baseUrl + (await services.links.add(image, format)),
    image_base64: inline ? image.toString('base64') : undefined,
    format,
    width,
    height,
    bytes: image.length,
    base64_chars: 4 * Math.ceil(image.length / 3),
    note,
  };
}
