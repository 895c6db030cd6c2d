import type { Matrix } from './bounds.js';
import type { Shape } from './shape.js';

/** In metres. A shorter spike is as likely to be meant. */
const SHORTEST_SPIKE = 1;
/** A stray point of a profile makes two vertices, one at each end of the extrusion. */
const MOST_STRAYS = 2;
/** Up to a box, a shape has too few vertices to tell strays from the rest. */
const FEWEST_VERTICES = 9;
const MOST_SKEW = 1e-3;

/**
 * Whether one or two vertices alone make up most of the shape's size, as when a point that web-ifc could not work out
 * lands on the origin. A true spire looks the same, and then only costs the kernel's time.
 */
export function hasStrayVertices({ positions, halfSize }: Shape): boolean {
  if (!halfSize.every(Number.isFinite)) return true;
  if (positions.length < 3 * FEWEST_VERTICES) return false;
  return halfSize.some((half, axis) => {
    if (half < SHORTEST_SPIKE) return false;
    let above = 0;
    let below = 0;
    for (let at = axis; at < positions.length; at += 3) {
      if ((positions[at] as number) > 0) above++;
      else below++;
    }
    return Math.min(above, below) <= MOST_STRAYS;
  });
}

/** Whether the axes are finite and at right angles. web-ifc's are not where it has to derive one from the others. */
export function hasSquareAxes(matrix: Matrix): boolean {
  const dot = (a: number, b: number): number =>
    (matrix[a] as number) * (matrix[b] as number) +
    (matrix[a + 1] as number) * (matrix[b + 1] as number) +
    (matrix[a + 2] as number) * (matrix[b + 2] as number);
  const isSquare = (a: number, b: number): boolean => dot(a, b) ** 2 < MOST_SKEW ** 2 * dot(a, a) * dot(b, b);
  return Number.isFinite(dot(12, 12)) && isSquare(0, 4) && isSquare(4, 8) && isSquare(8, 0);
}
