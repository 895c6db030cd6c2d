import { Type } from '@sinclair/typebox';
import { unproject } from '../../picture/camera.js';
import { Nullable, Numbers } from '../../schema.js';
import { drawShot } from '../../sessions/shoot.js';
import { queryTool } from '../tool.js';
import { compose } from './compose.js';
import { refuseConflicts } from './conflicts.js';
import { identityOf, inModel } from './describe.js';
import { Identity, Inline, ShotInput } from './schemas.js';
import { sizeOf } from './take.js';

/** A pixel is drawn as four samples, and the first lies this far into it. */
const SAMPLE_OFFSET = 0.25;

const { views: _views, ...OneView } = ShotInput;

export const pick = queryTool({
  name: 'pick',
  group: 'Pictures',
  description:
    'Turns a point of a picture into the element there, and the 3D point on its surface. Give the inputs that made the picture.',
  input: {
    x: Type.Number({ minimum: 0, maximum: 1, description: 'From 0 at the left to 1 at the right.' }),
    y: Type.Number({ minimum: 0, maximum: 1, description: 'From 0 at the top to 1 at the bottom.' }),
    ...OneView,
    inline: Inline,
  },
  output: {
    object: Nullable(Type.Object(Identity), { description: 'Null where the picture shows only the ground.' }),
    point: Nullable(Numbers(3, "In metres, in the model's own coordinates.")),
  },
  example: { x: 0.5, y: 0.3, view: 'iso' },
  async run({ x, y, ...input }, view) {
    refuseConflicts(input);
    const size = sizeOf(input);
    const shot = await compose(view, input, size);
    const [column, row] = [
      Math.min(Math.floor(x * size.width), size.width - 1),
      Math.min(Math.floor(y * size.height), size.height - 1),
    ];
    const { owner = 0, depth = 0 } = await drawShot(view, { ...shot, annotations: [] }, { probe: [column, row] });
    const subject = shot.subjects[owner - 1];
    if (!subject) return { object: null, point: null };
    const point = unproject(shot.lens, size, column + SAMPLE_OFFSET, row + SAMPLE_OFFSET, depth);
    return {
      object: identityOf(shot.stage, subject),
      point: inModel(shot.stage, point).map((value) => Math.round(value * 1e4) / 1e4),
    };
  },
});
