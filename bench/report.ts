/** One measurement of Bimyard beside its baseline. */
export interface Row {
  label: string;
  ours: number;
  /** Null where the baseline crashed. */
  baseline: number | null;
  /** The bound on the ratio, if there is one. */
  target?: number;
  note?: string;
}

export interface Table {
  title: string;
  /** What the baseline is. */
  against: string;
  /** A speed-up is baseline / ours, and its target is a floor. A cost is ours / baseline, and its target is a cap. */
  ratio: 'speed-up' | 'cost';
  unit?: 'MB';
  rows: Row[];
}

export interface JudgedRow extends Row {
  ratio: number | null;
  met: boolean | null;
}

export function judge(table: Table): JudgedRow[] {
  return table.rows.map((row) => {
    const { ours, baseline, target } = row;
    if (baseline === null) return { ...row, ratio: null, met: null };
    const isCost = table.ratio === 'cost';
    const ratio = isCost ? ours / baseline : baseline / ours;
    return { ...row, ratio, met: target === undefined ? null : isCost ? ratio <= target : ratio >= target };
  });
}

export function markdown(table: Table): string {
  const isCost = table.ratio === 'cost';
  const amount = (value: number): string => (table.unit ? `${Math.round(value)} ${table.unit}` : duration(value));
  const hasNotes = table.rows.some(({ note }) => note);
  const line = (cells: string[]): string => `| ${(hasNotes ? cells : cells.slice(0, -1)).join(' | ')} |`;
  const rows = judge(table).map(({ label, ours, baseline, ratio, target, met, note }) => [
    label.replaceAll('|', '\\|'),
    amount(ours),
    baseline === null ? 'crashed' : amount(baseline),
    ratio === null ? '' : `${figure(ratio)}×`,
    target === undefined ? 'none' : `${isCost ? '≤' : '≥'} ${target}×`,
    met === null ? '' : met ? 'met' : '**MISSED**',
    note ?? '',
  ]);
  const head = ['', 'Bimyard', table.against, isCost ? 'Ratio' : 'Speed-up', 'Target', 'Result', 'Note'];
  const rule = ['---', '--:', '--:', '--:', '--:', '---', '---'];
  return [`### ${table.title}`, '', ...[head, rule, ...rows].map(line), ''].join('\n');
}

export function duration(ms: number): string {
  return Math.abs(ms) < 1000 ? `${figure(ms)} ms` : `${figure(ms / 1000)} s`;
}

export function figure(value: number): string {
  return value.toLocaleString('en', { maximumSignificantDigits: 3 });
}
