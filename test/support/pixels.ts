import sharp from 'sharp';
import { BACKGROUND } from '../../src/picture/encoding.js';

const isDrawn = (rgb) => rgb.some((channel, at) => Math.abs(channel - BACKGROUND[at]) > 6);

export async function pixelsOf(image: Buffer) {
  const { data, info } = await sharp(image).removeAlpha().raw().toBuffer({ resolveWithObject: true });
  const { width, height } = info;
  const pixel = (at) => [data[3 * at], data[3 * at + 1], data[3 * at + 2]];
  let all;
  return {
    width,
    height,
    get all() {
      all ??= Array.from({ length: width * height }, (_, at) => pixel(at));
      return all;
    },
    /** At fractions of the width and the height, from the top left. */
    at: (x, y) => pixel(Math.floor(y * height) * width + Math.floor(x * width)),
    /** The part of the picture that passes a test. By default, that is not the ground. */
    share(passes = isDrawn) {
      let count = 0;
      for (let at = 0; at < width * height; at++) if (passes(pixel(at))) count++;
      return count / (width * height);
    },
    /** Around all that is drawn: left, top, right, bottom, from 0 to 1. */
    box() {
      let [left, top, right, bottom] = [width, height, 0, 0];
      for (let at = 0; at < width * height; at++) {
        if (!isDrawn(pixel(at))) continue;
        left = Math.min(left, at % width);
        right = Math.max(right, (at % width) + 1);
        top = Math.min(top, Math.floor(at / width));
        bottom = Math.floor(at / width) + 1;
      }
      return [left / width, top / height, right / width, bottom / height];
    },
  };
}
