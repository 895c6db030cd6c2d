import type { Frame } from '../frames.js';
import { Problem } from '../problem.js';
import type { Blob } from '../store/blobs.js';
import type { Span } from '../store/journal.js';
import type { SessionFolder } from '../store/session-folder.js';
import { advance, type Edit, FIRST_STATE, type State, type Step } from './state.js';

export interface SessionOptions {
  readOnly: boolean;
  allowExec: boolean;
}

export interface WorkspaceFile extends Blob {
  modifiedAt: string;
  /** The upload that a tool has since written over. */
  original?: Blob;
  uploaded: boolean;
}

export interface Revision {
  number: number;
  /** The revision that an undo goes back to. */
  parent: number | undefined;
  tool: string;
  key: string | null;
  time: string;
  state: State;
}

export interface Checkpoint {
  id: string;
  label: string | null;
  revision: number;
}

/** One record of the journal. Whatever it holds happens together, or not at all. */
export interface Entry {
  session?: SessionOptions & { createdAt: string };
  options?: Partial<SessionOptions>;
  revision?: Omit<Revision, 'state'> & { steps: Step[] };
  /** Null removes a file. */
  files?: [name: string, file: WorkspaceFile | null][];
  checkpoints?: Checkpoint[];
  /** The model of this revision is what its file holds. */
  saved?: number;
  /** The content of the file that the server was last started with. */
  startFile?: string;
  retry?: { key: string; request: string; reply: Record<string, unknown> };
}

const RETRY_KEYS_KEPT = 10_000;

/** All that is durable about a session: its journal, folded into what it says now. */
export class Ledger {
  options: SessionOptions & { createdAt: string } = { readOnly: true, allowExec: false, createdAt: '' };
  readonly files = new Map<string, WorkspaceFile>();
  readonly checkpoints = new Map<string, Checkpoint>();
  readonly revisions = new Map<number, Revision>();
  head!: Revision;
  savedState: State | undefined;
  startFile: string | undefined;
  private readonly retries = new Map<string, Span>();
  private readonly blobsOfRevisions = new Set<string>();
  private lastRead: { span: Span; record: WeakRef<Frame> } | undefined;

  private constructor(private readonly folder: SessionFolder) {}

  static async read(folder: SessionFolder): Promise<Ledger> {
    const ledger = new Ledger(folder);
    for (const [record, span] of await folder.records()) ledger.fold(record as Entry, span);
    return ledger;
  }

  stateAt(revision: number): State {
    const found = this.revisions.get(revision);
    if (found) return found.state;
    throw new Problem('not_found', `This session has no revision ${revision}.`, 'list_revisions shows those it has.');
  }

  /**
   * Returns once the entry is on disk. A live edit passes the state that it reached, which Blender and the index
   * already know, and its edits by the field that holds each.
   */
  async append(entry: Entry, live?: { state: State; edits: Map<string, Edit> }): Promise<void> {
    const changes = await Promise.all(
      [...(live?.edits ?? [])].map(async ([field, edit]) => [field, await edit.read()]),
    );
    const span = await this.folder.journal.append({ ...entry, ...Object.fromEntries(changes) });
    for (const [field, edit] of live?.edits ?? []) edit.read = () => this.readChange(span, field);
    this.fold(entry, span, live?.state);
  }

  async earlierAttempt(key: string): Promise<Entry['retry']> {
    const span = this.retries.get(key);
    return span && ((await this.folder.journal.read(span)) as Entry).retry;
  }

  blobsInUse(): Set<string> {
    const ofFiles = [...this.files.values()].flatMap(({ sha256, original }) => [sha256, original?.sha256 ?? sha256]);
    return new Set([...this.blobsOfRevisions, ...ofFiles]);
  }

  private fold(entry: Entry, span: Span, reached?: State): void {
    if (entry.session) {
      this.options = entry.session;
      const first = { number: 0, parent: undefined, tool: 'new session', key: null, time: entry.session.createdAt };
      this.addRevision({ ...first, state: FIRST_STATE });
    }
    if (entry.options) this.options = { ...this.options, ...entry.options };
    if (entry.revision) {
      const { steps, ...revision } = entry.revision;
      const sources = { readChange: (field: string) => this.readChange(span, field), stateAt: this.stateAt.bind(this) };
      const state = reached ?? steps.reduce<State>((before, step) => advance(before, step, sources), this.head.state);
      this.addRevision({ ...revision, state });
    }
    for (const [name, file] of entry.files ?? []) {
      if (file) this.files.set(name, file);
      else this.files.delete(name);
    }
    for (const checkpoint of entry.checkpoints ?? []) this.checkpoints.set(checkpoint.id, checkpoint);
    if (entry.saved !== undefined) this.savedState = this.revisions.get(entry.saved)?.state;
    this.startFile = entry.startFile ?? this.startFile;
    if (entry.retry) this.retries.set(entry.retry.key, span);
    if (this.retries.size > RETRY_KEYS_KEPT) this.retries.delete(this.retries.keys().next().value as string);
  }

  private addRevision(revision: Revision): void {
    this.head = revision;
    this.revisions.set(revision.number, revision);
    const { model } = revision.state;
    if (model) this.blobsOfRevisions.add(model.source.sha256);
    let { scene } = revision.state;
    while (scene.previous) scene = scene.previous;
    if (typeof scene.start === 'object') this.blobsOfRevisions.add(scene.start.snapshot);
  }

  /** A batch has many changes in one record, which is then read once. */
  private async readChange(span: Span, field: string): Promise<Uint8Array> {
    const record = this.lastRead?.span === span && this.lastRead.record.deref();
    const frame = record || (await this.folder.journal.read(span));
    this.lastRead = { span, record: new WeakRef(frame) };
    return frame[field] as Uint8Array;
  }
}
