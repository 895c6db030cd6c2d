import type { RefObject } from 'preact';
import { useLayoutEffect, useState } from 'preact/hooks';
import { clamp } from './camera.js';

const SHORTEST_EDGE = 64;
/** Well under the API's limit, since a picture's time follows its pixels. */
const LONGEST_EDGE = 2400;

/** The size inputs of a picture that fills an element. A draft has no more pixels than CSS counts. */
export function usePictureSize(element: RefObject<HTMLElement | null>, draft: boolean): object | undefined {
  const [box, setBox] = useState<DOMRectReadOnly>();
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([entry]) => setBox(entry?.contentRect));
    observer.observe(element.current as HTMLElement);
    return () => observer.disconnect();
  }, [element]);
  if (!box?.width || !box.height) return undefined;
  const scale = Math.min(draft ? 1 : devicePixelRatio, LONGEST_EDGE / Math.max(box.width, box.height));
  const pixels = (side: number): number => clamp(Math.round(side * scale), SHORTEST_EDGE, LONGEST_EDGE);
  return { max_size: pixels(box.width), height: pixels(box.height) };
}
