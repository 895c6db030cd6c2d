import { useContext, useEffect, useState } from 'preact/hooks';
import type { Revision } from '../api/answers.js';
import type { SessionCalls } from '../api/calls.js';
import { type Failure, toFailure, unreachable } from '../api/failure.js';
import { ClientContext } from './contexts.js';
import { useListener } from './use-listener.js';

const RECONNECT_MS = 2000;

export interface Followed {
  head?: Revision;
  /** How often the stream has been opened. Anything may have been missed in between. */
  connections: number;
  /** How many pictures have been announced. */
  pictures: number;
  /** Why the stream is down, while it is. */
  failure?: Failure;
}

/** Follows a session, and reconnects for as long as it takes. */
export function useEvents(calls: SessionCalls): Followed {
  const client = useContext(ClientContext);
  const [followed, setFollowed] = useState<Followed>({ connections: 0, pictures: 0 });
  // A browser allows six connections to a server, so tabs in the background must not each hold one.
  const [hidden, setHidden] = useState(document.hidden);
  useListener('visibilitychange', () => setHidden(document.hidden));

  useEffect(() => {
    if (hidden) return;
    const stopped = new AbortController();
    let timer: number | undefined;
    const connect = async (): Promise<void> => {
      let opened = 1;
      const onEvent = (name: string, data: unknown): void => {
        const news = { opened, pictures: name === 'picture' ? 1 : 0 };
        opened = 0;
        setFollowed(({ head, connections, pictures }) => ({
          head: name === 'revision' ? (data as Revision) : head,
          connections: connections + news.opened,
          pictures: pictures + news.pictures,
        }));
      };
      const failure = await client.follow(calls.events(), onEvent, stopped.signal).then(unreachable, toFailure);
      if (stopped.signal.aborted) return;
      setFollowed((before) => ({ ...before, failure }));
      timer = setTimeout(connect, RECONNECT_MS);
    };
    void connect();
    return () => {
      stopped.abort();
      clearTimeout(timer);
    };
  }, [client, calls, hidden]);
  return followed;
}
