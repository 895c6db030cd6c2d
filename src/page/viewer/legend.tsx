import type { VNode } from 'preact';
import { useSession } from '../hooks/contexts.js';
import { useAnswer } from '../hooks/use-answer.js';
import { formatNumber } from '../parts/wording.js';

/** Only the answer's legend is wanted. It does not depend on the camera, so it is not asked for with each frame. */
const THUMBNAIL = { max_size: 64 };

export function Legend({ subject, settled }: { subject: object; settled: boolean }): VNode | null {
  const { calls, version } = useSession();
  const call = calls.tool('get_viewport_screenshot', { ...subject, ...THUMBNAIL });
  const legend = useAnswer(settled ? call : undefined, version).answer?.legend;
  if (!legend) return null;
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
