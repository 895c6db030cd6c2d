import { type Annotation, mark, markSize } from './annotations.js';
import type { Sighting } from './boxes.js';
import type { Size } from './camera.js';

/** Large things are searched on a grid of about this many points a side. */
const SEARCH_POINTS = 48;

/** Numbers the sightings from 1. Each mark sits on a pixel of its own thing, near its middle and if it can clear of the others. */
export function placeMarks(
  listed: Sighting[],
  owners: Uint32Array,
  size: Size,
): { points: number[][]; items: Annotation[] } {
  const room = markSize(listed.length, size);
  const points: number[][] = [];
  // The small things choose first, since they have the least choice.
  for (let at = listed.length - 1; at >= 0; at--) {
    const { subject, pixels, first } = listed[at] as Sighting;
    const [left, top, right, bottom] = pixels;
    const near = points.filter(
      ([x = 0, y = 0]) =>
        x > left - room.width && x < right + room.width && y > top - room.height && y < bottom + room.height,
    );
    const owns = (x: number, y: number): boolean => owners[y * size.width + x] === subject + 1;
    const [stepX, stepY] = [Math.ceil((right - left) / SEARCH_POINTS), Math.ceil((bottom - top) / SEARCH_POINTS)];
    let best = { point: first, cost: Infinity };
    for (let y = top; y < bottom; y += stepY) {
      for (let x = left; x < right; x += stepX) {
        if (!owns(x, y)) continue;
        const covers = near.some(
          ([otherX = 0, otherY = 0]) => Math.abs(otherX - x) < room.width + 2 && Math.abs(otherY - y) < room.height + 2,
        );
        const atEdge = !(owns(x - 4, y) && owns(x + 4, y) && owns(x, y - 4) && owns(x, y + 4));
        const cost =
          Math.hypot(x - (left + right) / 2, y - (top + bottom) / 2) +
          size.width * (2 * Number(covers) + Number(atEdge));
        if (cost < best.cost) best = { point: [x, y], cost };
      }
    }
    points.unshift(best.point);
  }
  return {
    points: points.map(([x = 0, y = 0]) =>
      [(x + 0.5) / size.width, (y + 0.5) / size.height].map((part) => Math.round(part * 1e5) / 1e5),
    ),
    items: points.flatMap(([x = 0, y = 0], at) => mark(at + 1, x, y, size)),
  };
}
