/** Across and down, in widths of the picture. */
export type Offset = [x: number, y: number];

/** In the terms of the screenshot's inputs. */
export interface Camera {
  azimuth: number;
  elevation: number;
  zoom: number;
  pan: [right: number, up: number];
}

export const HOME: Camera = { azimuth: 45, elevation: 30, zoom: 1, pan: [0, 0] };

const DEGREES_PER_WIDTH = 270;
const LEAST_ZOOM = 0.5;
const MOST_ZOOM = 100;
const MOST_PAN = 2;

/** As if the model were dragged round by that much. */
export function orbited(camera: Camera, [x, y]: Offset): Camera {
  const turned = camera.azimuth - x * DEGREES_PER_WIDTH;
  return {
    ...camera,
    azimuth: turned - 360 * Math.round(turned / 360),
    elevation: clamp(camera.elevation + y * DEGREES_PER_WIDTH, -90, 90),
  };
}

/** As if the picture were dragged along by that much. */
export function panned(camera: Camera, [x, y]: Offset): Camera {
  const { zoom, pan } = camera;
  return {
    ...camera,
    pan: [clamp(pan[0] - x / zoom, -MOST_PAN, MOST_PAN), clamp(pan[1] + y / zoom, -MOST_PAN, MOST_PAN)],
  };
}

/** What is at that offset from the middle stays there. */
export function zoomed(camera: Camera, factor: number, [x, y]: Offset = [0, 0]): Camera {
  const zoom = clamp(camera.zoom * factor, LEAST_ZOOM, MOST_ZOOM);
  const drift = 1 - zoom / camera.zoom;
  return panned({ ...camera, zoom }, [x * drift, y * drift]);
}

/** Rounded, so that the curl line is readable. A plan has no angle. */
export function inputsOf({ azimuth, elevation, zoom, pan }: Camera, plan: boolean): object {
  return {
    ...(!plan && { azimuth: rounded(azimuth, 1), elevation: rounded(elevation, 1), steady: true }),
    ...(zoom !== 1 && { zoom: rounded(zoom, 3) }),
    ...(pan.some(Boolean) && { pan: pan.map((side) => rounded(side, 5)) }),
  };
}

export function clamp(value: number, least: number, most: number): number {
  return Math.min(Math.max(value, least), most);
}

function rounded(value: number, decimals: number): number {
  return Number(value.toFixed(decimals));
}
