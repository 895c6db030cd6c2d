import sharp, { type Sharp } from 'sharp';
import type { Size } from './camera.js';

export const FORMATS = ['jpeg', 'png', 'webp'] as const;
export type Format = (typeof FORMATS)[number];

export const BACKGROUND = [246, 247, 249] as const;

export const TILE_GAP = 2;

// Each picture is encoded once, so libvips's cache would only hold memory.
sharp.cache(false);

export function fromPixels(rgb: Uint8Array, { width, height }: Size): Sharp {
  return sharp(rgb, { raw: { width, height, channels: 3 } });
}

export function fromRender(png: Uint8Array, { width, height }: Size): Sharp {
  const [r, g, b] = BACKGROUND;
  // The bytes come from a process that may have run a caller's code, so they reach no decoder but PNG's.
  if (Buffer.from(png.subarray(1, 4)).toString() !== 'PNG' || png[0] !== 0x89) throw new Error('The render is no PNG.');
  return sharp(png, { limitInputPixels: width * height }).flatten({ background: { r, g, b } });
}

/** Equal tiles in rows, with a line between them. */
export async function fromTiles(tiles: Sharp[], tile: Size, columns: number, size: Size): Promise<Sharp> {
  const inputs = await Promise.all(
    tiles.map(async (picture, at) => ({
      input: await picture.removeAlpha().raw().toBuffer(),
      raw: { ...tile, channels: 3 as const },
      left: (at % columns) * (tile.width + TILE_GAP),
      top: Math.floor(at / columns) * (tile.height + TILE_GAP),
    })),
  );
  return sharp({ create: { ...size, channels: 3, background: '#d5d9df' } })
    .composite(inputs)
    .removeAlpha();
}

export function encodePicture(picture: Sharp, format: Format, quality: number): Promise<Buffer> {
  // Outlines are a pixel wide, and halved chroma would smear colour across them.
  if (format === 'jpeg') return picture.jpeg({ quality, chromaSubsampling: '4:4:4', optimiseCoding: false }).toBuffer();
  return (format === 'png' ? picture.png({ compressionLevel: 3 }) : picture.webp({ quality, effort: 2 })).toBuffer();
}
