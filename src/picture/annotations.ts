import type { Size } from './camera.js';
import type { Legend } from './coloring.js';
import { inDrawingOrder, shortened, widthOf } from './text.js';

/** In pixels from the top left. A box is left, top, right, bottom. */
export type Annotation =
  { box: number[]; color: number[] } | { text: string; at: number[]; size: number; color: number[]; centred: boolean };

const INK = [0.1, 0.12, 0.16, 1];
const SOFT_INK = [0.3, 0.33, 0.38, 1];
const PAPER = [1, 1, 1, 1];
const VEIL = [1, 1, 1, 0.8];
const LEAST_FONT = 8;
const LEGEND_SHARE = 0.3;

export function fontFor({ width, height }: Size): number {
  return Math.max(9, Math.round(Math.min(width / 72, height / 36)));
}

function text(words: string, x: number, y: number, size: number, centred: boolean, color = INK): Annotation {
  return { text: inDrawingOrder(words), at: [x, y], size, color, centred };
}

function box(left: number, top: number, width: number, height: number, color: number[]): Annotation {
  return { box: [left, top, left + width, top + height].map(Math.round), color };
}

/** The largest of 1, 2 or 5 times a power of ten that is no more than the length. */
export function roundLength(most: number): number {
  const decade = 10 ** Math.floor(Math.log10(most));
  return Number((([5, 2].find((factor) => factor * decade <= most) ?? 1) * decade).toPrecision(1));
}

export function scaleBar(metresAPixel: number, size: Size): { metres: number; items: Annotation[] } {
  const font = fontFor(size);
  const metres = roundLength(0.2 * size.width * metresAPixel);
  const [length, left, top, thickness] = [metres / metresAPixel, font, size.height - 1.1 * font, 0.35 * font];
  const parts = String(metres).includes('2') ? 4 : 5;
  const gaps = [1, 3].map((part) =>
    box(left + (part * length) / parts, top + 1, length / parts - 1, thickness - 2, PAPER),
  );
  return {
    metres,
    items: [
      box(left, top, length, thickness, INK),
      ...gaps,
      text(`${metres} m`, left + length + 0.5 * font, top + thickness / 2, font, false),
    ],
  };
}

export function caption(words: string, size: Size): Annotation[] {
  const font = fontFor(size);
  return [text(shortened(words, size.width / font - 2), font, 1.1 * font, font, false, SOFT_INK)];
}

export interface RoomLabel {
  x: number;
  y: number;
  /** The room's width on the picture. */
  room: number;
  name: string;
  area: string;
}

/** The larger rooms first. A label that would cover another is left out. */
export function roomLabels(labels: RoomLabel[], size: Size): Annotation[] {
  const taken: { x: number; y: number; halfWidth: number; halfHeight: number }[] = [];
  return labels.flatMap(({ x, y, room, name, area }) => {
    const needed = Math.max(widthOf(area), Math.min(widthOf(name), 12));
    const font = Math.max(LEAST_FONT, Math.min(fontFor(size), Math.floor(room / needed)));
    const fitted = shortened(name, Math.max(room / font, 4));
    const [halfWidth, halfHeight] = [(font * Math.max(widthOf(fitted), widthOf(area))) / 2.2, 1.1 * font];
    const covers = taken.some(
      (other) =>
        Math.abs(other.x - x) < other.halfWidth + halfWidth && Math.abs(other.y - y) < other.halfHeight + halfHeight,
    );
    if (covers || x < 0 || y < 0 || x > size.width || y > size.height) return [];
    taken.push({ x, y, halfWidth, halfHeight });
    const backing = box(x - halfWidth, y - halfHeight, 2 * halfWidth, 2 * halfHeight, VEIL);
    return [backing, text(fitted, x, y - 0.6 * font, font, true), text(area, x, y + 0.6 * font, font, true, SOFT_INK)];
  });
}

function legendRows({ entries }: Legend): string[] {
  return entries.map(({ label, count }) => (count === undefined ? label : `${label} (${count})`));
}

/** The strip on the right that the legend takes from the picture. */
export function legendWidth(legend: Legend, size: Size): number {
  const widest = Math.max(widthOf(legend.key), ...legendRows(legend).map((row) => widthOf(row.slice(0, 200)) + 1.5));
  return Math.round(Math.min(LEGEND_SHARE * size.width, fontFor(size) * (widest + 2)));
}

export function legendPanel(legend: Legend, size: Size): Annotation[] {
  const width = legendWidth(legend, size);
  const font = Math.min(fontFor(size), size.height / (1.55 * (legend.entries.length + 3)));
  const [left, line, room] = [size.width - width + font, 1.55 * font, width / font - 1.5];
  const rows = legend.entries.flatMap(({ label, count, color }, row) => {
    const y = (row + 2.2) * line;
    const tail = count === undefined ? '' : ` (${count})`;
    return [
      box(left, y - font / 2, font, font, [...color, 1]),
      text(shortened(label, room - 1.5 - widthOf(tail)) + tail, left + 1.5 * font, y, font, false),
    ];
  });
  return [
    box(size.width - width, 0, width, size.height, PAPER),
    text(shortened(legend.key, room), left, line, font, false, SOFT_INK),
    ...rows,
  ];
}

export function markSize(number: number, size: Size): Size {
  const font = fontFor(size);
  return { width: font * (0.64 * String(number).length + 0.6), height: 1.3 * font };
}

/** A number that had to move aside gets a line to its point. */
export function mark(number: number, [x = 0, y = 0]: number[], [toX = 0, toY = 0]: number[], size: Size): Annotation[] {
  const { width, height } = markSize(number, size);
  const steps = Math.round(Math.hypot(toX - x, toY - y));
  const dot = (step: number, half: number, color: number[]): Annotation =>
    box(toX + ((x - toX) * step) / steps - half, toY + ((y - toY) * step) / steps - half, 2 * half, 2 * half, color);
  return [
    ...(steps
      ? [dot(0, 2.5, PAPER), dot(0, 1.5, INK), ...Array.from({ length: steps }, (_, step) => dot(step, 0.5, INK))]
      : []),
    box(x - width / 2 - 1, y - height / 2 - 1, width + 2, height + 2, PAPER),
    box(x - width / 2, y - height / 2, width, height, INK),
    text(String(number), x, y, fontFor(size), true, PAPER),
  ];
}
