import type { VNode } from 'preact';
import { useEffect, useMemo } from 'preact/hooks';
import { SessionCalls } from '../api/calls.js';
import { SessionContext } from '../hooks/contexts.js';
import type { Address } from '../hooks/use-address.js';
import { useAnswer } from '../hooks/use-answer.js';
import { useEvents } from '../hooks/use-events.js';
import { Empty, Failed, Loading } from '../parts/states.js';
import { Workspace } from './workspace.js';

interface Props {
  address: Address;
  go(to: Address): void;
  mayEdit: boolean;
}

/** Follows one session, and shows it once its revision is known. */
export function Session({ address, go, mayEdit }: Props): VNode {
  const calls = useMemo(() => new SessionCalls(address.session), [address.session]);
  const followed = useEvents(calls);
  const { head, failure } = followed;
  const version = `${followed.connections}:${head?.revision}`;
  const facts = useAnswer(head && calls.facts(), version);
  const file = facts.answer?.file;
  useEffect(() => {
    document.title = file ? `${file} · Bimyard` : 'Bimyard';
  }, [file]);

  if (failure?.code === 'session_not_found') {
    return (
      <Empty title="There is no such session">
        <p>It has been deleted, or belongs to another owner. Choose another above.</p>
      </Empty>
    );
  }
  if (!head || !facts.answer) {
    const cause = failure ?? facts.failure;
    return cause ? <Failed failure={cause} retry={facts.retry} /> : <Loading />;
  }
  const editable = mayEdit && !facts.answer.read_only;
  return (
    <SessionContext.Provider value={{ calls, revision: head.revision, version, editable }}>
      <Workspace address={address} go={go} facts={facts.answer} followed={followed} />
    </SessionContext.Provider>
  );
}
