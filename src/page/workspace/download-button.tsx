import type { VNode } from 'preact';
import type { SessionFacts } from '../api/answers.js';
import type { Client } from '../api/client.js';
import { useSession } from '../hooks/contexts.js';
import { useAction } from '../hooks/use-action.js';
import { Icon } from '../parts/icon.js';
import { ActionFailed } from '../parts/states.js';

/** The browser reads the file some time after the click. */
const KEEP_URL_MS = 60_000;

/** Writing the model out is an edit, so without that right there is only the file as it was last saved. */
export function DownloadButton({ facts, hasModel }: { facts: SessionFacts; hasModel: boolean }): VNode | null {
  const { calls, editable } = useSession();
  const action = useAction();
  const writes = editable && hasModel;
  // A copy, so that a download never changes the session's own file.
  const file = writes ? `downloads/${ifcNameOf(facts.file)}` : facts.file;
  if (file === null) return null;

  const download = async (client: Client): Promise<void> => {
    if (writes) await client.send(calls.tool('save_ifc_file', { output_path: file, overwrite: true }));
    const call = calls.file(file);
    const href = URL.createObjectURL(await client.send(call));
    Object.assign(document.createElement('a'), { href, download: call.fileName }).click();
    setTimeout(() => URL.revokeObjectURL(href), KEEP_URL_MS);
  };
  return (
    <>
      <button type="button" aria-disabled={action.busy} onClick={() => action.run(download)}>
        {action.busy ? <span class="spinner" /> : <Icon name="download" />}
        {writes || facts.read_only ? 'Download' : 'Download last saved'}
      </button>
      <ActionFailed title="The model was not downloaded" action={action} />
    </>
  );
}

function ifcNameOf(file: string | null): string {
  const name = file?.split('/').at(-1) ?? 'model';
  return /\.ifc(zip)?$/i.test(name) ? name : `${name}.ifc`;
}
