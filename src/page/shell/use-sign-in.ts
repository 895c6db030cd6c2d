import { useEffect, useState } from 'preact/hooks';
import type { Identity } from '../api/answers.js';
import { signIn, whoAmI } from '../api/calls.js';
import { Client } from '../api/client.js';
import { Failure, toFailure } from '../api/failure.js';
import { useListener } from '../hooks/use-listener.js';

const STORED_KEY = 'bimyard-key';

const UNKNOWN_KEY = new Failure('unauthorized', 'The key is not known, or has been revoked.', 'Give another key.');

type Access = { client: Client; identity: Identity } | { failure?: Failure };

interface SignIn {
  /** Undefined until it is known. */
  access: Access | undefined;
  signIn(key: string): Promise<void>;
  signOut(): void;
}

/** Signs in with the link's token, or else with the key that this browser has kept. */
export function useSignIn(): SignIn {
  const [access, setAccess] = useState<Access>();

  const signOut = (failure?: Failure): void => {
    localStorage.removeItem(STORED_KEY);
    setAccess({ failure });
  };

  const enter = async (key: string): Promise<void> => {
    // fetch throws on a header that is not Latin-1, which would read as a server that is down.
    if (/[^ -\xff]/.test(key)) return signOut(UNKNOWN_KEY);
    const client = new Client(key, () => signOut(UNKNOWN_KEY));
    try {
      const identity = await client.send(whoAmI);
      localStorage.setItem(STORED_KEY, key);
      setAccess({ client, identity });
    } catch (error) {
      const failure = toFailure(error);
      if (failure.code !== UNKNOWN_KEY.code) setAccess({ failure });
    }
  };

  const start = async (): Promise<void> => {
    const failure = await exchangeToken().catch(toFailure);
    const key = localStorage.getItem(STORED_KEY);
    if (key) await enter(key);
    else setAccess({ failure });
  };
  useEffect(() => void start(), []);
  // A link pasted over the open page changes only the fragment.
  useListener('hashchange', start);

  return { access, signIn: enter, signOut: () => signOut() };
}

async function exchangeToken(): Promise<undefined> {
  const token = new URLSearchParams(location.hash.slice(1)).get('token');
  if (!token) return;
  history.replaceState(null, '', location.pathname + location.search);
  const { key } = await new Client().send(signIn(token));
  localStorage.setItem(STORED_KEY, key);
}
