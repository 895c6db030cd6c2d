import sharp from 'sharp';
import { BACKGROUND } from '../../src/picture/encoding.js';

export async function pixelsOf(image: Buffer) {
  const { data, info } = await sharp(image).removeAlpha().raw().toBuffer({ resolveWithObject: true });
  const { width, height } = info;
  const all = Array.from({ length: width * height }, (_, at) => [data[3 * at], data[3 * at + 1], data[3 * at + 2]]);
  const isDrawn = (rgb) => rgb.some((channel, at) => Math.abs(channel - BACKGROUND[at]) > 6);
  return {
    width,
    height,
    all,
    /** At fractions of the width and the height, from the top left. */
    at: (x, y) => all[Math.floor(y * height) * width + Math.floor(x * width)],
    /** The part of the picture that passes a test. By default, that is not the ground. */
    share: (passes = isDrawn) => all.filter(passes).length / all.length,
    /** Around all that is drawn: left, top, right, bottom, from 0 to 1. */
    box() {
      const box = [1, 1, 0, 0];
      all.forEach((rgb, at) => {
        if (!isDrawn(rgb)) return;
        const [x, y] = [at % width, Math.floor(at / width)];
        box.splice(
          0,
          4,
          Math.min(box[0], x / width),
          Math.min(box[1], y / height),
          Math.max(box[2], (x + 1) / width),
          Math.max(box[3], (y + 1) / height),
        );
      });
      return box;
    },
  };
}
