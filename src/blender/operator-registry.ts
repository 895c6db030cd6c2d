import { type Static, Type } from '@sinclair/typebox';
import { nearestNames } from '../nearest.js';
import { Problem } from '../problem.js';

const Limit = Type.Union([Type.Number(), Type.String()]);

const parameterFacts = {
  name: Type.String(),
  type: Type.String({ description: 'BOOLEAN, INT, FLOAT, STRING, ENUM, POINTER or COLLECTION.' }),
  description: Type.String(),
  subtype: Type.Optional(Type.String()),
  default: Type.Optional(Type.Unknown()),
  min: Type.Optional(Limit),
  max: Type.Optional(Limit),
  array_length: Type.Optional(Type.Integer()),
  enum_items: Type.Optional(Type.Array(Type.String(), { description: 'Empty where they depend on the scene.' })),
  enum_flag: Type.Optional(Type.Boolean({ description: 'True where it takes an array of items.' })),
  struct: Type.Optional(Type.String({ description: 'The type of a POINTER, or of the items of a COLLECTION.' })),
};

// The bridge describes two levels of nesting. They are written out, because GPT Actions refuse a recursive schema.
const InnerParameter = Type.Object({
  ...parameterFacts,
  properties: Type.Optional(Type.Array(Type.Object(parameterFacts))),
});
const OperatorParameter = Type.Object({ ...parameterFacts, properties: Type.Optional(Type.Array(InnerParameter)) });
export type OperatorParameter = Static<typeof OperatorParameter>;

export const OperatorInfo = Type.Object({
  idname: Type.String(),
  name: Type.String(),
  description: Type.String(),
  python_module: Type.Union([Type.String(), Type.Null()], { description: 'Null unless it is written in Python.' }),
  properties: Type.Array(OperatorParameter),
});
export type OperatorInfo = Static<typeof OperatorInfo>;

/** What the bridge's `list_operators` returns. */
export const OperatorList = Type.Array(OperatorInfo);

export type OperatorSummary = Pick<OperatorInfo, 'idname' | 'name' | 'description'>;

interface SearchEntry {
  summary: OperatorSummary;
  idname: string;
  label: string;
  text: string;
}

/** The operators of one Blender runtime. */
export class OperatorRegistry {
  readonly operators: readonly OperatorInfo[];
  readonly #byName: ReadonlyMap<string, OperatorInfo>;
  readonly #entries: readonly SearchEntry[];
  /** For each run of three letters, the entries that hold it, so that a search need not read them all. */
  readonly #byTrigram = new Map<string, SearchEntry[]>();

  constructor(operators: readonly OperatorInfo[]) {
    this.operators = operators.toSorted((a, b) => (a.idname < b.idname ? -1 : 1));
    this.#byName = new Map(operators.map((operator) => [operator.idname, operator]));
    this.#entries = this.operators.map(({ idname, name, description }) => ({
      summary: { idname, name, description },
      idname: idname.toLowerCase(),
      label: name.toLowerCase(),
      text: `${idname} ${name} ${description}`.toLowerCase(),
    }));
    for (const entry of this.#entries) {
      for (const trigram of trigramsOf(entry.text)) {
        const entries = this.#byTrigram.get(trigram);
        if (!entries) this.#byTrigram.set(trigram, [entry]);
        else if (entries.at(-1) !== entry) entries.push(entry);
      }
    }
  }

  get(idname: string): OperatorInfo {
    const operator = this.#byName.get(idname);
    if (operator) return operator;
    throw new Problem(
      'not_found',
      `There is no operator "${idname.slice(0, 100)}".`,
      `The nearest names are ${nearestNames(idname, this.#byName.keys()).join(', ')}. search_operators finds others.`,
    );
  }

  /** Every word must occur. A word scores 2 in the idname and 1 in the label; ties sort by idname. */
  search(query: string, limit: number, offset = 0): { total: number; operators: OperatorSummary[] } {
    const words = query.toLowerCase().split(/\s+/).filter(Boolean);
    const byScore: OperatorSummary[][] = [];
    let total = 0;
    for (const entry of this.#candidates(words)) {
      const score = scoreOf(entry, words);
      if (score === undefined) continue;
      total += 1;
      byScore[score] ??= [];
      if (byScore[score].length < offset + limit) byScore[score].push(entry.summary);
    }
    const ranked = byScore.reverse().flat();
    return { total, operators: ranked.slice(offset, offset + limit) };
  }

  #candidates(words: string[]): readonly SearchEntry[] {
    let fewest = this.#entries;
    for (const trigram of words.flatMap(trigramsOf)) {
      const entries = this.#byTrigram.get(trigram) ?? [];
      if (entries.length < fewest.length) fewest = entries;
    }
    return fewest;
  }
}

function trigramsOf(text: string): string[] {
  const trigrams: string[] = [];
  for (let end = 3; end <= text.length; end++) trigrams.push(text.slice(end - 3, end));
  return trigrams;
}

function scoreOf(entry: SearchEntry, words: string[]): number | undefined {
  let score = 0;
  for (const word of words) {
    if (!entry.text.includes(word)) return undefined;
    score += (entry.idname.includes(word) ? 2 : 0) + (entry.label.includes(word) ? 1 : 0);
  }
  return score;
}
