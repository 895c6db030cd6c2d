import type { VNode } from 'preact';
import type { Identity } from '../api/answers.js';
import { useAddress } from '../hooks/use-address.js';
import { Session } from '../workspace/session.js';
import { Brand } from './brand.js';
import { FileOpener } from './file-opener.js';
import { SessionPicker } from './session-picker.js';

/** All that a signed-in user sees. */
export function Shell({ identity, onSignOut }: { identity: Identity; onSignOut(): void }): VNode {
  const [address, go] = useAddress();
  const mayEdit = identity.scopes.some((scope) => scope === 'edit' || scope === 'exec');
  const open = (session: string): void => go({ session, tab: 'model' });
  return (
    <div class="shell">
      <header class="masthead">
        <Brand />
        <div class="choosing">
          <SessionPicker current={address.session} onChoose={open} />
          {mayEdit && <FileOpener onOpened={open} />}
        </div>
        <div class="account">
          <a href="docs">API</a>
          <button type="button" class="quiet" title={`Signed in as ${identity.name}`} onClick={onSignOut}>
            Sign out
          </button>
        </div>
      </header>
      <Session key={address.session} address={address} go={go} mayEdit={mayEdit} />
    </div>
  );
}
