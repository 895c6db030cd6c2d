import type { ComponentChildren, VNode } from 'preact';
import type { Call } from '../api/calls.js';
import { CurlButton } from './curl-button.js';

interface Props {
  title: string;
  /** What fills it. */
  source: { call?: Call; loading: boolean };
  controls?: ComponentChildren;
  children: ComponentChildren;
}

export function Panel({ title, source, controls, children }: Props): VNode {
  const name = title.toLowerCase();
  return (
    <section class={`panel ${name}`} aria-label={title} aria-busy={source.loading}>
      <header>
        <h2>{title}</h2>
        {controls}
        <CurlButton of={`the ${name}`} call={source.call} />
      </header>
      <div class="panel-body">{children}</div>
    </section>
  );
}
