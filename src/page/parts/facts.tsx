import type { ComponentChildren, VNode } from 'preact';

export function Group({ title, children }: { title: string; children: ComponentChildren }): VNode {
  return (
    <details class="group" open>
      <summary>{title}</summary>
      {children}
    </details>
  );
}

/** A row of a `dl`. */
export function Fact({ name, children }: { name: string; children: ComponentChildren }): VNode {
  return (
    <div>
      <dt>{name}</dt>
      <dd>{children}</dd>
    </div>
  );
}
