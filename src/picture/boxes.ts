import { remembered } from '../memo.js';
import type { Size } from './camera.js';

export interface Sighting {
  /** Its place among the things that were drawn. */
  subject: number;
  /** xmin, ymin, xmax, ymax, from 0 to 1, from the top left. */
  box: number[];
  /** The same in pixels, and one pixel that shows it. */
  pixels: [number, number, number, number];
  first: number[];
  /** The part of the picture's pixels that show it. */
  share: number;
}

/** What can really be seen, from a buffer that holds for each pixel the number, from 1, of the nearest thing. */
export function sightings(owners: Uint32Array, subjects: number, { width, height }: Size): Sighting[] {
  const found = new Array<
    { left: number; top: number; right: number; bottom: number; pixels: number; first: number[] } | undefined
  >(subjects);
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      const subject = (owners[y * width + x] ?? 0) - 1;
      if (subject < 0 || subject >= subjects) continue;
      found[subject] ??= { left: x, top: y, right: x, bottom: y, pixels: 0, first: [x, y] };
      const seen = found[subject];
      seen.left = Math.min(seen.left, x);
      seen.right = Math.max(seen.right, x);
      seen.bottom = y;
      seen.pixels++;
    }
  }
  return found.flatMap((seen, subject) => {
    if (!seen) return [];
    const pixels: Sighting['pixels'] = [seen.left, seen.top, seen.right + 1, seen.bottom + 1];
    const box = pixels.map((edge, side) => Math.round((1000 * edge) / (side % 2 ? height : width)) / 1000);
    return { subject, box, pixels, first: seen.first, share: seen.pixels / (width * height) };
  });
}

/** The largest, taking one of each class in turn, so that hundreds of walls do not crowd out the only stair. */
export function pickAcrossClasses(all: Sighting[], classOf: (sighting: Sighting) => string, most: number): Sighting[] {
  const groups = new Map<string, Sighting[]>();
  const ranked = all.toSorted(largestFirst).map((sighting) => {
    const group = remembered(groups, classOf(sighting), () => []);
    return { sighting, round: group.push(sighting), leader: group[0] as Sighting };
  });
  ranked.sort((a, b) => a.round - b.round || largestFirst(a.leader, b.leader));
  return ranked
    .slice(0, most)
    .map(({ sighting }) => sighting)
    .sort(largestFirst);
}

function largestFirst(a: Sighting, b: Sighting): number {
  const area = ({ box: [left = 0, top = 0, right = 0, bottom = 0] }: Sighting): number =>
    (right - left) * (bottom - top);
  return area(b) - area(a);
}
