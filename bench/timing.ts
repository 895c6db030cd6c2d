/** Milliseconds. */
export async function timed(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

export function median(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  const [low, high] = [sorted[(sorted.length - 1) >> 1], sorted[sorted.length >> 1]];
  if (low === undefined || high === undefined) throw new Error('Nothing was measured.');
  return (low + high) / 2;
}

/** Runs `work` that many times, one after the other. */
export async function repeated<Result>(count: number, work: (round: number) => Promise<Result>): Promise<Result[]> {
  const results: Result[] = [];
  for (let round = 0; round < count; round++) results.push(await work(round));
  return results;
}

export async function medianTime(count: number, work: (round: number) => Promise<unknown>): Promise<number> {
  return median(await repeated(count, (round) => timed(() => work(round))));
}

/** The medians of two calls made in turn, so that a change in the machine's load falls on both. */
export async function interleaved(
  count: number,
  ours: (round: number) => Promise<unknown>,
  baseline: () => Promise<unknown>,
): Promise<{ ours: number; baseline: number }> {
  const rounds = await repeated(count, async (round) => ({
    ours: await timed(() => ours(round)),
    baseline: await timed(baseline),
  }));
  return { ours: median(rounds.map((each) => each.ours)), baseline: median(rounds.map((each) => each.baseline)) };
}
