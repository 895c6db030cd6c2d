import type { Baseline } from './baseline.js';
import type { Model } from './models.js';
import type { Table } from './report.js';
import type { Service } from './service.js';

export interface Bench {
  service: Service;
  baseline: Baseline;
  /** Smallest first. */
  models: Model[];
  small: Model;
  largest: Model;
  /** A folder on the disk that holds the server's data. */
  scratch: string;
  progress(text: string): void;
}

/** A group of rows. It deletes the sessions that it makes. */
export type Job = (bench: Bench) => Promise<Table[]>;
