import { Type } from '@sinclair/typebox';
import type { Sharp } from 'sharp';
import { method } from '../blender/method.js';
import { lensOf, type Pose, type Size } from '../picture/camera.js';
import { BACKGROUND, fromPixels, fromRender } from '../picture/encoding.js';
import type { Grid } from '../picture/grid.js';
import type { Extent, Stage, Subject } from '../picture/subjects.js';
import { SCENE_PACK } from './live-meshes.js';
import type { View } from './view.js';

/** Everything about a picture, decided. */
export interface Shot {
  stage: Stage;
  size: Size;
  pose: Pose;
  subjects: readonly Subject[];
  /** All that the depth range must hold. */
  extents: readonly Extent[];
  /** Four a subject. NaN keeps its own colour or opacity. */
  tints: Float32Array;
  grid: Grid | undefined;
  wireframe: boolean;
}

// The largest picture is 64 MiB, and as much again for its owners.
const draw = method('draw', Type.Object({ pixels: Type.Uint8Array(), owners: Type.Optional(Type.Unknown()) }), true);
const render = method('render', Type.Object({ png: Type.Uint8Array() }), true);

/** The stage of a view, with the session's turn taken, so that Blender still holds it when the shot is drawn. */
export async function stageOf(view: View): Promise<Stage> {
  const model = await view.modelIfAny();
  const geometry = await model?.geometry();
  await view.blender();
  return { model: model && geometry && { index: model.index, geometry }, table: await view.sceneTable() };
}

export async function drawShot(
  view: View,
  shot: Shot,
  withOwners: boolean,
): Promise<{ picture: Sharp; owners?: Uint32Array }> {
  const live = await view.blender();
  const { stage, size, subjects } = shot;
  if (stage.model) await live.meshes.bring(stage.model.index, stage.model.geometry);
  const sources = new Uint32Array(2 * subjects.length);
  subjects.forEach(({ source }, at) => {
    sources[2 * at] = 'placed' in source ? live.meshes.keyOf(source.placed.pack) : SCENE_PACK;
    sources[2 * at + 1] = 'placed' in source ? source.placed.row : source.row;
  });
  const { pixels, owners } = await live.blender.call(draw, {
    ...size,
    camera: lensOf(shot.pose, shot.extents, size),
    background: BACKGROUND.map((channel) => channel / 255),
    wireframe: shot.wireframe,
    sources,
    tints: shot.tints,
    guides: shot.grid?.lines ?? new Float32Array(),
    count_pixels: withOwners,
  });
  return { picture: fromPixels(pixels, size), owners: owners instanceof Uint32Array ? owners : undefined };
}

export async function renderShot(
  view: View,
  { size, pose, extents, subjects }: Shot,
  ownLights: boolean,
): Promise<Sharp> {
  view.call.report?.('Rendering');
  const { png } = await view.askScene(render, {
    ...size,
    camera: lensOf(pose, extents, size),
    products: subjects.flatMap(({ source }) => ('placed' in source ? source.placed.id : [])),
    names: subjects.flatMap(({ source }) => ('object' in source ? source.object.name : [])),
    own_lights: ownLights,
  });
  return fromRender(png, size);
}
