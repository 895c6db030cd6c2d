import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Call } from '../api/calls.js';
import { curlOf, KEY_VARIABLE } from '../api/curl.js';
import { Dialog } from './dialog.js';
import { IconButton } from './icon.js';

/** Shows the call that made a view. */
export function CurlButton({ of, call }: { of: string; call: Call | undefined }): VNode {
  const [line, setLine] = useState<string>();
  return (
    <>
      <IconButton
        icon="code"
        label={`Show the curl line for ${of}`}
        unavailable={!call}
        onClick={() => setLine(call && curlOf(call))}
      />
      {line && (
        <Dialog title={`The call behind ${of}`} onClose={() => setLine(undefined)}>
          <pre>{line}</pre>
          <footer>
            <p>
              Set <code>{KEY_VARIABLE}</code> to your key first.
            </p>
            {isSecureContext && <CopyButton text={line} />}
          </footer>
        </Dialog>
      )}
    </>
  );
}

function CopyButton({ text }: { text: string }): VNode {
  const [label, setLabel] = useState('Copy');
  const copy = (): Promise<void> =>
    navigator.clipboard.writeText(text).then(
      () => setLabel('Copied'),
      () => setLabel('Select it to copy'),
    );
  return (
    <button type="button" class="primary" aria-live="polite" onClick={copy}>
      {label}
    </button>
  );
}
