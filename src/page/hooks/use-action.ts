import { useContext, useState } from 'preact/hooks';
import type { Client } from '../api/client.js';
import { type Failure, toFailure } from '../api/failure.js';
import { ClientContext } from './contexts.js';

export interface Action {
  busy: boolean;
  failure?: Failure;
  /** Does nothing while the last work is still running, so a double click acts once. */
  run(work: (client: Client) => Promise<unknown>): void;
  dismiss(): void;
}

/** The state of something that the user sets off. */
export function useAction(): Action {
  const client = useContext(ClientContext);
  const [state, setState] = useState<{ busy: boolean; failure?: Failure }>({ busy: false });
  const dismiss = (): void => setState({ busy: false });
  return {
    ...state,
    dismiss,
    run(work) {
      if (state.busy) return;
      setState({ busy: true });
      work(client).then(dismiss, (error) => setState({ busy: false, failure: toFailure(error) }));
    },
  };
}
