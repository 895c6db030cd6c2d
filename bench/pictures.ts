import sharp from 'sharp';

export interface Angle {
  azimuth: number;
  elevation: number;
}

/** Grey levels: more than Blender's dither, and less than a rail that is thinner than a pixel. */
const FAINTEST = 8;

/** The same series on both sides, with no angle twice. */
export function angle(number: number): Angle {
  return { azimuth: (45 + 113 * number) % 360, elevation: 25 + 5 * (number % 3) };
}

/** A blank picture is quick to draw and would prove nothing. */
export async function checkPicture(image: Buffer | string, what: string): Promise<void> {
  const { data, info } = await sharp(image).greyscale().raw().toBuffer({ resolveWithObject: true });
  if (info.width !== 800 || info.height !== 450) throw new Error(`${what} is ${info.width}×${info.height}.`);
  const ground = data[0] ?? 0;
  if (!data.some((value) => Math.abs(value - ground) > FAINTEST)) throw new Error(`${what} is blank.`);
}
