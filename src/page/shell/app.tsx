import type { VNode } from 'preact';
import { ClientContext } from '../hooks/contexts.js';
import { Loading } from '../parts/states.js';
import { KeyForm } from './key-form.js';
import { Shell } from './shell.js';
import { useSignIn } from './use-sign-in.js';

export function App(): VNode {
  const { access, signIn, signOut } = useSignIn();
  if (!access) return <Loading />;
  if (!('client' in access)) return <KeyForm failure={access.failure} onKey={signIn} />;
  return (
    <ClientContext.Provider value={access.client}>
      <Shell identity={access.identity} onSignOut={signOut} />
    </ClientContext.Provider>
  );
}
