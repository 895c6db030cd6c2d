import type { VNode } from 'preact';
import { useRef, useState } from 'preact/hooks';
import { Failure } from '../api/failure.js';
import { useAction } from '../hooks/use-action.js';
import { useListener } from '../hooks/use-listener.js';
import { Dialog } from '../parts/dialog.js';
import { Icon } from '../parts/icon.js';
import { ActionFailed } from '../parts/states.js';

interface Upload {
  name: string;
  /** How much has been sent, from 0 to 1. */
  share: number;
  cancel(): void;
}

/** Makes a new session of a file that is chosen, or dropped anywhere on the page. */
export function FileOpener({ onOpened }: { onOpened(session: string): void }): VNode {
  const input = useRef<HTMLInputElement>(null);
  const action = useAction();
  const [upload, setUpload] = useState<Upload>();

  const open = ([file, ...others]: File[]): void => {
    if (!file) return;
    action.run(async (client) => {
      if (others.length) throw new Failure('invalid_input', 'A session opens one file.', 'Drop them one at a time.');
      const cancelled = new AbortController();
      const report = (share: number): void => setUpload({ name: file.name, share, cancel: () => cancelled.abort() });
      report(0);
      try {
        onOpened((await client.upload(file, report, cancelled.signal)).id);
      } catch (error) {
        if (!cancelled.signal.aborted) throw error;
      } finally {
        setUpload(undefined);
      }
    });
  };
  const dragging = useDrop(open);

  return (
    <>
      <button type="button" onClick={() => input.current?.click()}>
        <Icon name="upload" />
        Open a file
      </button>
      <input
        ref={input}
        type="file"
        accept=".ifc,.ifczip,.blend"
        hidden
        onChange={({ currentTarget }) => {
          open([...(currentTarget.files ?? [])]);
          // Otherwise choosing the same file again is no change.
          currentTarget.value = '';
        }}
      />
      {dragging && <div class="drop-target">Drop an IFC file to open it in a new session</div>}
      {upload && <Progress {...upload} />}
      <ActionFailed title="The file was not opened" action={action} />
    </>
  );
}

function Progress({ name, share, cancel }: Upload): VNode {
  const sent = share >= 1;
  return (
    <Dialog title={`Opening ${name}`} onClose={cancel}>
      {sent ? <progress key="reading" aria-label="Reading" /> : <progress aria-label="Uploading" value={share} />}
      <p role="status">{sent ? 'Reading the model…' : `Uploading, ${Math.floor(share * 100)}%`}</p>
    </Dialog>
  );
}

/** Whether files are being dragged over the page. */
function useDrop(onDrop: (files: File[]) => void): boolean {
  // Each element that the pointer crosses is entered before the last is left.
  const [depth, setDepth] = useState(0);
  const withFiles = (handle?: (files: FileList) => void) => (event: DragEvent) => {
    if (!event.dataTransfer?.types.includes('Files')) return;
    event.preventDefault();
    handle?.(event.dataTransfer.files);
  };
  const enter = withFiles(() => setDepth((before) => before + 1));
  const leave = withFiles(() => setDepth((before) => Math.max(before - 1, 0)));
  const drop = withFiles((files) => {
    setDepth(0);
    onDrop([...files]);
  });
  useListener('dragenter', enter);
  useListener('dragover', withFiles());
  useListener('dragleave', leave);
  useListener('drop', drop);
  return depth > 0;
}
