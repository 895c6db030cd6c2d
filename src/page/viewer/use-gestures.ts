import type { TargetedPointerEvent, TargetedWheelEvent } from 'preact';
import { useRef, useState } from 'preact/hooks';
import { type Camera, HOME, type Offset, orbited, panned, zoomed } from './camera.js';

/** A press that strays less than this is a click. */
const CLICK_PIXELS = 4;
const WHEEL_PIXELS_TO_DOUBLE = 400;
const KEY_STEP = 1 / 18;
export const ZOOM_STEP = 1.4;

const ARROWS: Record<string, Offset> = {
  ArrowLeft: [-KEY_STEP, 0],
  ArrowRight: [KEY_STEP, 0],
  ArrowUp: [0, -KEY_STEP],
  ArrowDown: [0, KEY_STEP],
};

interface Options {
  /** A plan only pans. */
  flat: boolean;
  move(change: (camera: Camera) => Camera): void;
  /** From 0 to 1, from the top left. */
  onPick(x: number, y: number): void;
  onEscape(): void;
}

interface Gestures {
  dragging: boolean;
  handlers: {
    onPointerDown(event: TargetedPointerEvent<HTMLElement>): void;
    onPointerMove(event: TargetedPointerEvent<HTMLElement>): void;
    onPointerUp(event: TargetedPointerEvent<HTMLElement>): void;
    onPointerCancel(event: PointerEvent): void;
    onWheel(event: TargetedWheelEvent<HTMLElement>): void;
    onKeyDown(event: KeyboardEvent): void;
    onContextMenu(event: Event): void;
  };
}

/** Turns the mouse, fingers and keys into moves of the camera, and clicks into picks. */
export function useGestures({ flat, move, onPick, onEscape }: Options): Gestures {
  const pointers = useRef(new Map<number, Offset>()).current;
  const [dragging, setDragging] = useState(false);
  const drag = (by: Offset, pans: boolean): void => move((camera) => (flat || pans ? panned : orbited)(camera, by));
  const release = ({ pointerId }: PointerEvent): void => {
    pointers.delete(pointerId);
    if (!pointers.size) setDragging(false);
  };

  const handlers: Gestures['handlers'] = {
    onPointerDown({ currentTarget, pointerId, clientX, clientY }) {
      currentTarget.setPointerCapture(pointerId);
      pointers.set(pointerId, [clientX, clientY]);
    },
    onPointerMove({ currentTarget: { clientWidth }, pointerId, clientX, clientY, shiftKey, buttons }) {
      const last = pointers.get(pointerId);
      const now: Offset = [clientX, clientY];
      if (!last || (!dragging && distance(last, now) < CLICK_PIXELS)) return;
      setDragging(true);
      pointers.set(pointerId, now);
      const other = [...pointers.values()].find((point) => point !== now);
      const pixels = clientWidth * pointers.size;
      drag([(clientX - last[0]) / pixels, (clientY - last[1]) / pixels], shiftKey || buttons > 1 || !!other);
      if (other) move((camera) => zoomed(camera, distance(now, other) / distance(last, other) || 1));
    },
    onPointerUp(event) {
      const { left, top, width, height } = event.currentTarget.getBoundingClientRect();
      const pressed = pointers.get(event.pointerId);
      if (pressed && !dragging && event.button === 0) onPick((pressed[0] - left) / width, (pressed[1] - top) / height);
      release(event);
    },
    onPointerCancel: release,
    onWheel(event) {
      event.preventDefault();
      const { left, top, width, height } = event.currentTarget.getBoundingClientRect();
      const at: Offset = [(event.clientX - left - width / 2) / width, (event.clientY - top - height / 2) / width];
      move((camera) => zoomed(camera, 2 ** (-event.deltaY / WHEEL_PIXELS_TO_DOUBLE), at));
    },
    onKeyDown(event) {
      const { key } = event;
      const arrow = ARROWS[key];
      if (event.ctrlKey || event.metaKey || event.altKey) return;
      if (arrow) drag(arrow, event.shiftKey);
      else if (key === '+' || key === '=') move((camera) => zoomed(camera, ZOOM_STEP));
      else if (key === '-') move((camera) => zoomed(camera, 1 / ZOOM_STEP));
      else if (key === 'Home') move(() => HOME);
      else if (key === 'Enter') onPick(0.5, 0.5);
      else if (key === 'Escape') onEscape();
      else return;
      event.preventDefault();
    },
    // The right button pans.
    onContextMenu: (event) => event.preventDefault(),
  };
  return { dragging, handlers };
}

function distance(a: Offset, b: Offset): number {
  return Math.hypot(a[0] - b[0], a[1] - b[1]);
}
