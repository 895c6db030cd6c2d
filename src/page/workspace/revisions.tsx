import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { useSession } from '../hooks/contexts.js';
import { useAction } from '../hooks/use-action.js';
import { useAnswer } from '../hooks/use-answer.js';
import { moveFocus } from '../parts/arrow-keys.js';
import { Icon } from '../parts/icon.js';
import { Pager } from '../parts/pager.js';
import { Panel } from '../parts/panel.js';
import { ActionFailed, Answered } from '../parts/states.js';
import { formatTime, inWords } from '../parts/wording.js';

const PAGE_ROWS = 50;

export function Revisions(): VNode {
  const { calls, version, revision: head, editable } = useSession();
  const [offset, setOffset] = useState(0);
  const asked = useAnswer(calls.tool('list_revisions', { limit: PAGE_ROWS, offset }), version);
  const action = useAction();
  // If another client has edited meanwhile, the server refuses, and an edit that the user has not seen is not undone.
  const goBack = (tool: 'undo' | 'restore', input?: object): void =>
    action.run((client) => client.send(calls.tool(tool, { ...input, expected_revision: head })));

  const atStart = asked.answer?.revisions.some(({ revision, parent }) => revision === head && parent === null);
  const undo = (
    <button type="button" aria-disabled={atStart || action.busy} onClick={() => atStart || goBack('undo')}>
      <Icon name="undo" />
      Undo
    </button>
  );
  return (
    <Panel title="Revisions" source={asked} controls={editable && undo}>
      <Answered asked={asked}>
        {({ revisions, checkpoints }) => (
          <ol onKeyDown={moveFocus}>
            {revisions.map(({ revision, tool, key, time }) => (
              <li key={revision} aria-current={revision === head}>
                <span class="number">{revision}</span>
                <div>
                  {inWords(tool)}
                  <small>{[formatTime(time), key].filter(Boolean).join(' · ')}</small>
                  {checkpoints
                    .filter((checkpoint) => checkpoint.revision === revision)
                    .map(({ checkpoint, label }) => (
                      <span key={checkpoint} class="badge">
                        {label ?? checkpoint}
                      </span>
                    ))}
                </div>
                {editable && revision !== head && (
                  <button
                    type="button"
                    class="quiet"
                    aria-label={`Restore revision ${revision}`}
                    tabIndex={revision === revisions.find((each) => each.revision !== head)?.revision ? 0 : -1}
                    onClick={() => goBack('restore', { revision })}
                  >
                    Restore
                  </button>
                )}
              </li>
            ))}
          </ol>
        )}
      </Answered>
      <Pager offset={offset} limit={PAGE_ROWS} total={asked.answer?.total} onMove={setOffset} />
      <ActionFailed title="Nothing was changed" action={action} />
    </Panel>
  );
}
