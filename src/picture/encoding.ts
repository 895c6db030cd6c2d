import sharp, { type Sharp } from 'sharp';
import type { Size } from './camera.js';

export const FORMATS = ['jpeg', 'png', 'webp'] as const;
export type Format = (typeof FORMATS)[number];

export const BACKGROUND = [246, 247, 249] as const;

// Each picture is encoded once, so libvips's cache would only hold memory.
sharp.cache(false);

export function fromPixels(rgba: Uint8Array, { width, height }: Size): Sharp {
  return sharp(rgba, { raw: { width, height, channels: 4 } }).removeAlpha();
}

export function fromRender(png: Uint8Array, { width, height }: Size): Sharp {
  const [r, g, b] = BACKGROUND;
  // The bytes come from a process that may have run a caller's code, so they reach no decoder but PNG's.
  if (Buffer.from(png.subarray(1, 4)).toString() !== 'PNG' || png[0] !== 0x89) throw new Error('The render is no PNG.');
  return sharp(png, { limitInputPixels: width * height }).flatten({ background: { r, g, b } });
}

export function encodePicture(picture: Sharp, format: Format, quality: number): Promise<Buffer> {
  // Outlines are a pixel wide, and halved chroma would smear colour across them.
  if (format === 'jpeg') return picture.jpeg({ quality, chromaSubsampling: '4:4:4', optimiseCoding: false }).toBuffer();
  return (format === 'png' ? picture.png({ compressionLevel: 3 }) : picture.webp({ quality, effort: 2 })).toBuffer();
}
