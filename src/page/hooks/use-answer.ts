import { useContext, useEffect, useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import type { Call } from '../api/calls.js';
import { type Failure, toFailure } from '../api/failure.js';
import { NewestOnly } from '../api/newest-only.js';
import { ClientContext } from './contexts.js';

export interface Asked<Answer> {
  /** The last answer, which stays while the next is on its way. */
  answer?: Answer;
  /** The call that gave it. */
  call?: Call<Answer>;
  failure?: Failure;
  loading: boolean;
  retry(): void;
}

/** Keeps up with a call as it, or the version, changes, with at most one request in flight. No call asks nothing. */
export function useAnswer<Answer>(call: Call<Answer> | undefined, version?: unknown): Asked<Answer> {
  const client = useContext(ClientContext);
  const [queue, unmounted] = useMemo(() => [new NewestOnly(), new AbortController()] as const, []);
  const [attempt, setAttempt] = useState(0);
  const [last, setLast] = useState<{ key?: string; call?: Call<Answer>; answer?: Answer; failure?: Failure }>({});
  const key = call && JSON.stringify([call, version, attempt]);
  const askedKey = useRef<string | undefined>(undefined);

  useEffect(() => () => unmounted.abort(), [unmounted]);
  // The key stands for the call, which is new at each render.
  useLayoutEffect(() => {
    if (!call || key === askedKey.current) return;
    askedKey.current = key;
    queue.run(() =>
      client.send(call, unmounted.signal).then(
        (answer) => setLast({ key, call, answer }),
        (error) => setLast({ key, call, failure: toFailure(error) }),
      ),
    );
  }, [key, client]);

  const loading = key !== undefined && key !== last.key;
  return { answer: last.answer, call: last.call, failure: last.failure, loading, retry: () => setAttempt(attempt + 1) };
}
