import { oncePer } from '../memo.js';
import type { Placed } from '../model/geometry/model-geometry.js';

/** What a space covers, seen from above, in the model's own coordinates. */
export interface Footprint {
  area: number;
  /** A point inside it, for its label. */
  middle: [number, number];
  /** How wide it is there, along X. */
  width: number;
}

type Point = [number, number];
type Triangle = [Point, Point, Point];

const SCAN_LINES = 9;
/** Metres from the walls in front of a label and behind it. */
const ENOUGH_CLEARANCE = 1.5;

export const footprintOf = oncePer((placed: Placed): Footprint => {
  const triangles = trianglesFromAbove(placed);
  const [left = 0, front = 0, , , back = 0] = placed.bounds;
  // The floor and the ceiling each cover it once, whichever way they are wound.
  const area = triangles.reduce((sum, triangle) => sum + areaOf(triangle), 0) / 2;
  const turned = triangles.map((corners) => corners.map(([x, y]) => [y, x]) as Triangle);
  let best = { middle: [left, front] as Point, width: 0, score: -1 };
  for (let line = 0; line < SCAN_LINES; line++) {
    const share = (line + 0.5) / SCAN_LINES;
    const y = front + share * (back - front);
    for (const [from, to] of spansAt(triangles, y)) {
      // The middle of a plain room, and the roomiest part of any other.
      const x = (from + to) / 2;
      const [near = y, far = y] = spansAt(turned, x).find((span) => span[0] <= y && y <= span[1]) ?? [];
      const clearance = Math.min((far - near) / 2, ENOUGH_CLEARANCE);
      const middle: Point = [x, Math.min(Math.max(y, near + clearance), far - clearance)];
      const across = spansAt(triangles, middle[1]).find((span) => span[0] <= x && x <= span[1]) ?? [x, x];
      const width = 2 * Math.min(x - across[0], across[1] - x);
      const score = width * clearance * (1 - Math.abs(share - 0.5));
      if (score > best.score) best = { middle, width, score };
    }
  }
  return { area, middle: best.middle, width: best.width };
});

function areaOf([[ax, ay], [bx, by], [cx, cy]]: Triangle): number {
  return Math.abs((bx - ax) * (cy - ay) - (cx - ax) * (by - ay)) / 2;
}

function trianglesFromAbove({ pack, row }: Placed): Triangle[] {
  const triangles: Triangle[] = [];
  for (let part = pack.productPartStart[row] as number; part < (pack.productPartStart[row + 1] as number); part++) {
    const shape = pack.partShape[part] as number;
    const level = pack.shapeLevelStart[shape] as number;
    const [xx = 0, xy = 0, , , yx = 0, yy = 0, , , zx = 0, zy = 0, , , x0 = 0, y0 = 0] = pack.partMatrix.subarray(
      16 * part,
    );
    const points = Array.from(
      pack.indices.subarray(pack.levelIndexStart[level], pack.levelIndexStart[level + 1]),
      (vertex): Point => {
        const [x = 0, y = 0, z = 0] = pack.positions.subarray(3 * (vertex + (pack.shapeVertexStart[shape] as number)));
        return [x0 + xx * x + yx * y + zx * z, y0 + xy * x + yy * y + zy * z];
      },
    );
    for (let corner = 0; corner < points.length; corner += 3)
      triangles.push(points.slice(corner, corner + 3) as Triangle);
  }
  return triangles.filter((triangle) => areaOf(triangle) > 1e-6);
}

/** The stretches of a line along X that the triangles cover. */
function spansAt(triangles: Triangle[], y: number): Point[] {
  const pieces = triangles.flatMap((corners): Point[] => {
    const crossings = corners.flatMap(([ax, ay], at) => {
      const [bx, by] = corners[(at + 1) % 3] as Point;
      return ay > y === by > y ? [] : ax + ((bx - ax) * (y - ay)) / (by - ay);
    });
    return crossings.length ? [[Math.min(...crossings), Math.max(...crossings)]] : [];
  });
  const spans: Point[] = [];
  for (const [from, to] of pieces.sort((a, b) => a[0] - b[0])) {
    const last = spans.at(-1);
    if (last && from <= last[1] + 1e-3) last[1] = Math.max(last[1], to);
    else spans.push([from, to]);
  }
  return spans;
}
