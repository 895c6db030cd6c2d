import { useLayoutEffect, useRef } from 'preact/hooks';

/** Listens on the window, to which the document's events bubble too. */
export function useListener<Name extends keyof (WindowEventMap & DocumentEventMap)>(
  name: Name,
  listener: (event: (WindowEventMap & DocumentEventMap)[Name]) => void,
): void {
  const newest = useRef(listener);
  newest.current = listener;
  useLayoutEffect(() => {
    const forward = (event: Event): void => newest.current(event as Parameters<typeof listener>[0]);
    addEventListener(name, forward);
    return () => removeEventListener(name, forward);
  }, [name]);
}
