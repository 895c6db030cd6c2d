import { type Static, type TObject, Type } from '@sinclair/typebox';
import { FORMATS } from '../../picture/encoding.js';
import { Choice, Defaulted, Nullable, Numbers } from '../../schema.js';
import { LINK_SECONDS } from '../../store/pictures.js';
import { OptionalText } from '../fields.js';

export const LONGEST_EDGE = 4096;

export const ShotInput = {
  max_size: Defaulted(
    Type.Integer({ minimum: 64, maximum: LONGEST_EDGE, description: 'The width. The picture is 16:9.' }),
    800,
  ),
  format: Defaulted(Choice(FORMATS), 'jpeg'),
  quality: Defaulted(Type.Integer({ minimum: 1, maximum: 100, description: 'For JPEG and WebP.' }), 85),
  view: Type.Optional(
    Choice(
      ['iso', 'top', 'bottom', 'front', 'back', 'left', 'right', 'camera'],
      "Default iso, a perspective from azimuth 45 and elevation 30. The six sides are orthographic, and camera is the scene's.",
    ),
  ),
  azimuth: Type.Optional(
    Type.Number({
      minimum: -360,
      maximum: 360,
      description: 'Degrees, in place of view: 0 looks from the front, 90 from the right.',
    }),
  ),
  elevation: Type.Optional(
    Type.Number({ minimum: -90, maximum: 90, description: 'Degrees: 90 looks down. With only an azimuth it is 30.' }),
  ),
  fit: Defaulted(Choice(['all', 'selected'], 'What to frame.'), 'all'),
  storey: OptionalText('The Name or GlobalId of a storey: show only what is in it.'),
  shading: Defaulted(
    Choice(
      ['solid', 'wireframe', 'class_colors', 'material', 'rendered'],
      "solid has the model's own colours. material and rendered use Cycles and take seconds; rendered uses the scene's lights, if it has any.",
    ),
    'solid',
  ),
  show_overlays: Defaulted(
    Type.Boolean({ description: 'Draw a ground grid with the axes, and the selection in orange.' }),
    false,
  ),
  include_objects: Defaulted(
    Type.Boolean({ description: 'List what can be seen, with its box in the picture.' }),
    false,
  ),
  max_objects: Defaulted(Type.Integer({ minimum: 1, maximum: 200, description: 'The most objects to list.' }), 50),
};
export type ShotInput = Static<TObject<typeof ShotInput>>;

export const Inline = Defaulted(Type.Boolean({ description: 'Add the picture itself, as image_base64.' }), false);

export const LinkedImage = {
  image_url: Type.String({ description: `Needs no key, and expires after ${LINK_SECONDS / 60} minutes.` }),
  image_base64: Type.Optional(Type.String()),
  format: Choice(FORMATS),
  width: Type.Integer(),
  height: Type.Integer(),
  bytes: Type.Integer(),
  base64_chars: Type.Integer(),
  note: Type.Optional(Type.String()),
};

export const Viewport = Type.Object({
  view_rotation: Numbers(4, 'A quaternion: w, x, y, z.'),
  view_perspective: Choice(['PERSP', 'ORTHO', 'CAMERA']),
  is_orthographic_side_view: Type.Boolean(),
  view_distance: Type.Number(),
  view_location: Numbers(3, "The point looked at, in the model's own coordinates."),
  azimuth: Type.Optional(Type.Number()),
  elevation: Type.Optional(Type.Number()),
  storey: Type.Optional(Type.String()),
  objects_in_view: Type.Optional(
    Type.Array(
      Type.Object({
        name: Type.String(),
        ifc_class: Nullable(Type.String()),
        global_id: Nullable(Type.String()),
        box: Numbers(4, 'Around what can be seen of it: xmin, ymin, xmax, ymax, from 0 to 1, from the top left.'),
        depth: Type.Number({ description: 'Metres from the eye to its middle, along the view.' }),
        share: Type.Number({ description: "The part of the picture's pixels that show it." }),
      }),
      { description: 'The largest first, taken from each class in turn. What is hidden is left out.' },
    ),
  ),
  objects_in_view_total: Type.Optional(Type.Integer()),
  objects_truncated: Type.Optional(Type.Boolean()),
});
export type Viewport = Static<typeof Viewport>;
