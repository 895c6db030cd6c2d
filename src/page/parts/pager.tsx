import type { VNode } from 'preact';
import { useEffect } from 'preact/hooks';
import { IconButton } from './icon.js';
import { formatNumber } from './wording.js';

interface Props {
  offset: number;
  limit: number;
  total: number | undefined;
  onMove(offset: number): void;
}

export function Pager({ offset, limit, total, onMove }: Props): VNode | null {
  // An edit can take away the page that is shown.
  useEffect(() => {
    if (offset && total !== undefined && offset >= total) onMove(0);
  });
  if (total === undefined || total <= limit) return null;
  const end = Math.min(offset + limit, total);
  return (
    <div class="pager">
      <IconButton icon="back" label="Previous page" unavailable={!offset} onClick={() => onMove(offset - limit)} />
      <span>{`${formatNumber(offset + 1)}–${formatNumber(end)} of ${formatNumber(total)}`}</span>
      <IconButton icon="chevron" label="Next page" unavailable={end === total} onClick={() => onMove(end)} />
    </div>
  );
}
