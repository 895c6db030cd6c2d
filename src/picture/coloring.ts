import { type Static, Type } from '@sinclair/typebox';
import { convertOklabToRgb, convertRgbToOklab } from 'culori/fn';
import { countBy } from '../count.js';
import { Choice, Numbers } from '../schema.js';
import { distinctColors, type Rgb } from './class-colors.js';

export const Legend = Type.Object({
  key: Type.String(),
  kind: Choice(['categories', 'ramp']),
  entries: Type.Array(
    Type.Object({
      label: Type.String(),
      color: Numbers(3, 'Red, green and blue, from 0 to 1.'),
      count: Type.Optional(Type.Integer()),
    }),
    { description: "Categories with how many of the things drawn are in each, or the ramp's stops." },
  ),
  min: Type.Optional(Type.Number({ description: 'Of a ramp, as the file stores it.' })),
  max: Type.Optional(Type.Number()),
});
export type Legend = Static<typeof Legend>;

export type Value = string | number | boolean | undefined;

export interface Scale {
  legend: Legend;
  colorOf(value: Value): Rgb;
}

const NONE = { label: '(none)', color: [0.86, 0.86, 0.86] as Rgb };
const OTHER = { label: '(other)', color: [0.45, 0.45, 0.45] as Rgb };
/** More than this cannot be told apart, or listed beside a picture. */
const MOST_CATEGORIES = 24;
/** Dark violet to yellow, rising in lightness, so that it also reads in grey and with colour blindness. */
const RAMP: Rgb[] = [
  [0.3, 0.12, 0.5],
  [0.2, 0.4, 0.68],
  [0.12, 0.63, 0.6],
  [0.48, 0.81, 0.35],
  [0.99, 0.9, 0.2],
];

const naturally = new Intl.Collator('en', { numeric: true }).compare;

export function scaleFor(
  key: string,
  values: Value[],
  own: { order?: string[]; colorOf?(label: string): Rgb } = {},
): Scale {
  const present = values.filter((value) => value !== undefined);
  const isRamp = present.every((value) => typeof value === 'number') && new Set(present).size > 1;
  const { colorOf, ...legend } = isRamp ? ramp(present as number[]) : categories(present.map(String), own);
  const missing = values.length - present.length;
  if (missing) legend.entries.push({ ...NONE, count: missing });
  return { legend: { key, ...legend }, colorOf: (value) => (value === undefined ? NONE.color : colorOf(value)) };
}

type Entries = Omit<Legend, 'key'> & Pick<Scale, 'colorOf'>;

function categories(labels: string[], { order, colorOf }: { order?: string[]; colorOf?(label: string): Rgb }): Entries {
  const counts = countBy(labels, (label) => label);
  const commonest = [...counts].sort((a, b) => b[1] - a[1]).slice(0, colorOf ? undefined : MOST_CATEGORIES);
  commonest.sort(([a], [b]) => (order ? order.indexOf(a) - order.indexOf(b) : naturally(a, b)));
  const entries = commonest.map(([label, count], at) => ({
    label,
    count,
    color: colorOf?.(label) ?? (distinctColors()[at] as Rgb),
  }));
  const byLabel = new Map(entries.map(({ label, color }) => [label, color]));
  const others = labels.length - entries.reduce((sum, { count }) => sum + count, 0);
  return {
    kind: 'categories',
    entries: others ? [...entries, { ...OTHER, count: others }] : entries,
    colorOf: (value) => byLabel.get(String(value)) ?? OTHER.color,
  };
}

function ramp(numbers: number[]): Entries {
  const [min, max] = [numbers.reduce((a, b) => Math.min(a, b)), numbers.reduce((a, b) => Math.max(a, b))];
  const stops = RAMP.map(([r, g, b]) => convertRgbToOklab({ r, g, b }));
  const colorOf = (value: Value): Rgb => {
    const place = (((value as number) - min) / (max - min)) * (stops.length - 1);
    const below = Math.min(Math.floor(place), stops.length - 2);
    const mix = (part: 'l' | 'a' | 'b'): number =>
      (stops[below]?.[part] ?? 0) * (1 + below - place) + (stops[below + 1]?.[part] ?? 0) * (place - below);
    const { r, g, b } = convertOklabToRgb({ l: mix('l'), a: mix('a'), b: mix('b') });
    return [r, g, b].map((channel) => Math.min(1, Math.max(0, channel))) as Rgb;
  };
  const decimals = Math.min(20, Math.max(0, 2 - Math.floor(Math.log10(max - min))));
  const entries = RAMP.map((color, at) => ({
    label: String(Number((min + ((max - min) * at) / (RAMP.length - 1)).toFixed(decimals))),
    color,
  }));
  return { kind: 'ramp', entries, min, max, colorOf };
}
