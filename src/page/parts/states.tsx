import type { ComponentChildren, VNode } from 'preact';
import type { Failure } from '../api/failure.js';
import type { Action } from '../hooks/use-action.js';
import type { Asked } from '../hooks/use-answer.js';
import { Dialog } from './dialog.js';

export function Loading(): VNode {
  return (
    <div class="state loading" role="status">
      <span class="spinner" />
      Loading…
    </div>
  );
}

export function Empty({ title, children }: { title: string; children?: ComponentChildren }): VNode {
  return (
    <div class="state">
      <strong>{title}</strong>
      {children}
    </div>
  );
}

export function Failed({ failure, retry }: { failure: Failure; retry?(): void }): VNode {
  return (
    <div class="state failed" role="alert">
      <strong>{failure.message}</strong>
      <p>{failure.hint}</p>
      {retry && (
        <button type="button" onClick={retry}>
          Try again
        </button>
      )}
    </div>
  );
}

/** An answer once there is one, and until then why there is none. */
export function Answered<Answer>({
  asked,
  children,
}: {
  asked: Asked<Answer>;
  children(answer: Answer): VNode;
}): VNode {
  if (asked.answer !== undefined) return children(asked.answer);
  if (!asked.failure || asked.loading) return <Loading />;
  if (asked.failure.code === 'no_model') return <Empty title="No IFC model is open" />;
  return <Failed failure={asked.failure} retry={asked.retry} />;
}

export function ActionFailed({ title, action }: { title: string; action: Action }): VNode | null {
  if (!action.failure) return null;
  return (
    <Dialog title={title} onClose={action.dismiss}>
      <Failed failure={action.failure} />
    </Dialog>
  );
}
