import type { VNode } from 'preact';
import type { SessionFacts } from '../api/answers.js';
import { listSessions } from '../api/calls.js';
import { useAnswer } from '../hooks/use-answer.js';
import { useListener } from '../hooks/use-listener.js';
import { formatNumber, formatTime } from '../parts/wording.js';

export function SessionPicker({ current, onChoose }: { current: string; onChoose(id: string): void }): VNode {
  const { answer, retry: refresh } = useAnswer(listSessions, current);
  // No stream announces other clients' new sessions, so the list is read again whenever it may be about to be used.
  useListener('focus', refresh);
  const sessions = (answer?.sessions ?? []).toSorted((a, b) => b.created_at.localeCompare(a.created_at));
  return (
    <select
      aria-label="Session"
      value={current}
      onFocus={refresh}
      onPointerEnter={refresh}
      onChange={({ currentTarget }) => onChoose(currentTarget.value)}
    >
      {!sessions.some(({ id }) => id === current) && <option value={current}>{current}</option>}
      {sessions.map((session) => (
        <option key={session.id} value={session.id}>
          {labelOf(session)}
        </option>
      ))}
      {answer?.truncated && <option disabled>and {formatNumber(answer.total - sessions.length)} more</option>}
    </select>
  );
}

function labelOf({ id, file, created_at }: SessionFacts): string {
  return `${file ?? 'No file'} · ${id === 'default' ? 'default session' : formatTime(created_at)}`;
}
