import { readdirSync, readFileSync, writeFileSync } from 'node:fs';

/** A process and its children, with the CPU time that each has used, in ticks of 10 ms. */
export function ticksOfFamily(parent: number): Map<number, number> {
  const family = new Map<number, number>();
  for (const pid of readdirSync('/proc').map(Number).filter(Number.isInteger)) {
    const fields = statOf(pid);
    if (pid === parent || Number(fields[1]) === parent) family.set(pid, Number(fields[11]) + Number(fields[12]));
  }
  return family;
}

/** The fields after the program's name. There are none for a process that has just ended. */
function statOf(pid: number): string[] {
  try {
    const text = readFileSync(`/proc/${pid}/stat`, 'utf8');
    return text.slice(text.lastIndexOf(')') + 2).split(' ');
  } catch {
    return [];
  }
}

/** The most resident memory that a process has had, in MB. */
export function peakMemory(pid: number): number {
  const kibibytes = /VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1];
  if (!kibibytes) throw new Error(`The process ${pid} has ended, so its memory cannot be read.`);
  return (Number(kibibytes) * 1024) / 1e6;
}

/** Lowers the recorded peak to the present size, and gives that. */
export function resetPeakMemory(pid: number): number {
  writeFileSync(`/proc/${pid}/clear_refs`, '5');
  return peakMemory(pid);
}
