import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Failure } from '../api/failure.js';
import { Failed } from '../parts/states.js';
import { Brand } from './brand.js';

export function KeyForm({ failure, onKey }: { failure?: Failure; onKey(key: string): Promise<void> }): VNode {
  const [key, setKey] = useState('');
  const submit = (event: Event): void => {
    event.preventDefault();
    void onKey(key.trim());
  };
  return (
    <main class="key-form">
      <form onSubmit={submit}>
        <Brand />
        <p>Open the link that the server printed when it started, or give a key.</p>
        {failure && <Failed failure={failure} />}
        <label>
          API key
          <input
            type="password"
            autocomplete="off"
            required
            value={key}
            onInput={({ currentTarget }) => setKey(currentTarget.value)}
          />
        </label>
        <button type="submit" class="primary">
          Sign in
        </button>
        <small>
          The server says at start where its own key is. This browser keeps the key until you sign out. See also the{' '}
          <a href="docs">API reference</a>.
        </small>
      </form>
    </main>
  );
}
