import { createReadStream } from 'node:fs';
import { basename } from 'node:path';
import { sampleBuilding } from '../authoring/sample-building.js';
import type { Caller } from '../policy/access.js';
import { workspaceName } from '../policy/workspace-path.js';
import type { Services } from '../services.js';
import { commit } from '../sessions/commit.js';
import type { Draft } from '../sessions/draft.js';
import type { Session } from '../sessions/session.js';
import type { Call } from '../sessions/view.js';
import { uploaded } from '../sessions/workspace.js';
import { MEBIBYTE } from '../settings.js';
import type { Blob } from '../store/blobs.js';
import { contextOf } from './dispatcher.js';
import { writeProject } from './edit/new-project.js';
import { openFile } from './ifc/open-file.js';

const SAMPLE_FILE = 'sample.ifc';

interface Opening {
  services: Services;
  session: Session;
  caller: Caller;
  call: Call;
}

/** Puts a file in the workspace and opens it, as one revision. A read-only session gets its model this way too. */
export function addAndOpen(
  opening: Opening,
  file: string,
  store: (draft: Draft) => Promise<Blob>,
  atStart = false,
): Promise<void> {
  const { services, session, caller, call } = opening;
  const filepath = workspaceName(file);
  return session.edit(call, async (draft) => {
    const blob = await store(draft);
    if (atStart && blob.sha256 === session.ledger.startFile) return;
    draft.fileChanges.set(filepath, uploaded(blob));
    const edit = {
      tool: openFile.name,
      key: caller.name,
      input: { filepath },
      startFile: atStart ? blob.sha256 : undefined,
    };
    const { revision } = await commit(draft, edit, () =>
      openFile.run({ filepath }, draft, contextOf(services, session, { caller, baseUrl: '' })),
    );
    services.audit.record({ caller, session: session.id, tool: openFile.name, revision });
  });
}

/**
 * What the server is started with: a copy of the file, unless that is what it was last started with and the session
 * resumes. With no file, a session that has never been used gets the sample building.
 */
export async function openAtStart(services: Services, caller: Caller, path: string | undefined): Promise<Session> {
  const session = await services.sessions.get(caller);
  const opening = { services, session, caller, call: {} };
  if (path !== undefined) {
    const copy = (): Promise<Blob> => session.blobs.add(createReadStream(path, { highWaterMark: MEBIBYTE }));
    await addAndOpen(opening, basename(path), copy, true);
  } else if (session.ledger.head.number === 0 && !session.ledger.files.size) {
    const { project, elements } = sampleBuilding();
    await addAndOpen(opening, SAMPLE_FILE, (draft) => writeProject(draft, project, elements));
  }
  return session;
}
