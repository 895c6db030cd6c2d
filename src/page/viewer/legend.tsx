import type { VNode } from 'preact';
import type { Legend as Colors } from '../api/answers.js';
import { formatNumber } from '../parts/wording.js';

export function Legend({ legend }: { legend: Colors }): VNode {
  return (
    <details class="floating legend" aria-label="Legend" open>
      <summary>{legend.key}</summary>
      <ul>
        {legend.entries.map(({ label, color, count }) => (
          <li key={label} title={label}>
            <span class="swatch" style={{ backgroundColor: `color(srgb ${color.join(' ')})` }} />
            <bdi>{label}</bdi>
            <small>{formatNumber(count)}</small>
          </li>
        ))}
      </ul>
    </details>
  );
}
