import type { ComponentChildren, VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { useSession } from '../hooks/contexts.js';
import { type Address, hrefOf } from '../hooks/use-address.js';
import type { Followed } from '../hooks/use-events.js';
import { inWords } from '../parts/wording.js';

interface Props {
  address: Address;
  go(to: Address): void;
  followed: Followed;
  children: ComponentChildren;
}

export function SessionBar({ address, go, followed: { failure, pictures }, children }: Props): VNode {
  const { revision, editable } = useSession();
  const [seen, setSeen] = useState(0);
  useEffect(() => {
    if (address.tab === 'gallery') setSeen(pictures);
  }, [address.tab, pictures]);

  const link = (tab: Address['tab'], unseen = 0): VNode => {
    const follow = (event: MouseEvent): void => {
      if (event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.preventDefault();
      go({ ...address, tab });
    };
    return (
      <a href={hrefOf({ ...address, tab })} aria-current={address.tab === tab ? 'page' : undefined} onClick={follow}>
        {inWords(tab)}
        {unseen > 0 && address.tab !== tab && <span class="badge fresh">{unseen} new</span>}
      </a>
    );
  };
  return (
    <div class="session-bar">
      <nav aria-label="Views">
        {link('model')}
        {link('gallery', pictures - seen)}
      </nav>
      {!editable && <span class="badge">Read-only</span>}
      <span class={failure ? 'pulse down' : 'pulse'} role="status" title={failure?.message}>
        {failure ? 'Reconnecting…' : `Live · revision ${revision}`}
      </span>
      {children}
    </div>
  );
}
