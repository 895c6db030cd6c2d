import type { ComponentChildren, VNode } from 'preact';

/** Where a name such as ThermalTransmittance may wrap. */
const BETWEEN_WORDS = /(?<=\p{Ll})(?=\p{Lu})/u;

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
      <dt>{name.split(BETWEEN_WORDS).flatMap((word, at) => [word, <wbr key={at} />])}</dt>
      <dd>{children}</dd>
    </div>
  );
}
