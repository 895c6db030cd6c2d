import { type Annotation, mark, markSize } from './annotations.js';
import type { Sighting } from './boxes.js';
import type { Size } from './camera.js';

type Point = [x: number, y: number];

/** Large things are searched on a grid of about this many points a side. */
const SEARCH_POINTS = 32;
const MOST_STEPS_ASIDE = 200;

/** Numbers the sightings from 1. Each point is a pixel of its own thing, and no number covers another. */
export function placeMarks(
  listed: Sighting[],
  owners: Uint32Array,
  size: Size,
): { points: number[][]; items: Annotation[] } {
  const room = markSize(listed.length, size);
  const placed: { point: Point; label: Point }[] = [];
  const isFree = ([x, y]: Point): boolean =>
    placed.every(({ label }) => Math.abs(label[0] - x) > room.width + 2 || Math.abs(label[1] - y) > room.height + 2);
  const isInside = ([x, y]: Point): boolean =>
    Math.min(x, size.width - x) > room.width / 2 && Math.min(y, size.height - y) > room.height / 2;

  // The small things choose first, since they have the least choice.
  for (const sighting of listed.toReversed()) {
    const candidates = pointsOn(sighting, owners, size);
    const point = candidates.find(isFree) ?? candidates[0] ?? (sighting.first as Point);
    let label = point;
    for (let step = 1; step < MOST_STEPS_ASIDE && !(isFree(label) && isInside(label)); step++) {
      const away = room.height * (1 + step / 12);
      label = [point[0] + away * Math.cos(step), point[1] - away * Math.sin(step)];
    }
    placed.unshift({ point, label });
  }
  return {
    points: placed.map(({ point: [x, y] }) =>
      [(x + 0.5) / size.width, (y + 0.5) / size.height].map((part) => Math.round(part * 1e5) / 1e5),
    ),
    items: placed.flatMap(({ point, label }, at) => mark(at + 1, label, point, size)),
  };
}

/** Pixels that show it: those well within its edges first, and those from its middle outwards. */
function pointsOn(
  { subject, pixels: [left, top, right, bottom] }: Sighting,
  owners: Uint32Array,
  { width }: Size,
): Point[] {
  const owns = (x: number, y: number): boolean => owners[y * width + x] === subject + 1;
  const found: { point: Point; cost: number }[] = [];
  for (let y = top; y < bottom; y += Math.ceil((bottom - top) / SEARCH_POINTS)) {
    for (let x = left; x < right; x += Math.ceil((right - left) / SEARCH_POINTS)) {
      if (!owns(x, y)) continue;
      const isWithin = owns(x - 4, y) && owns(x + 4, y) && owns(x, y - 4) && owns(x, y + 4);
      found.push({
        point: [x, y],
        cost: Math.hypot(x - (left + right) / 2, y - (top + bottom) / 2) + (isWithin ? 0 : width),
      });
    }
  }
  return found.sort((a, b) => a.cost - b.cost).map(({ point }) => point);
}
