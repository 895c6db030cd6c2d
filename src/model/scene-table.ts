import { type Static, Type } from '@sinclair/typebox';
import { Nullable, Numbers } from '../schema.js';
import { Ids } from './rows.js';

export const SceneCamera = Type.Object({
  /** Column-major. */
  matrix: Numbers(16),
  orthographic: Type.Boolean(),
  sensorFit: Type.String(),
  /** What its sensor spans: in metres if it is orthographic, and otherwise at a distance of one metre. */
  span: Type.Number(),
  shift: Numbers(2),
  clip: Numbers(2),
});
export type SceneCamera = Static<typeof SceneCamera>;

export const SceneObject = Type.Object({
  name: Type.String(),
  type: Type.String(),
  location: Numbers(3),
  dimensions: Numbers(3),
  /** Of all that it draws, instances included. Null if that is nothing. */
  bounds: Nullable(Numbers(6)),
  selected: Type.Boolean(),
  /** The product that it stands for, and what was done to it in Blender that IFC cannot hold. */
  product: Nullable(Type.Integer()),
  altered: Type.Array(Type.String()),
});
export type SceneObject = Static<typeof SceneObject>;

/** What a scene holds beyond its model, in Blender's coordinates. */
export const SceneTable = Type.Object({
  name: Type.String(),
  collections: Type.Array(Type.String()),
  objects: Type.Array(SceneObject),
  /** Products. */
  selected: Ids,
  hidden: Ids,
  camera: Nullable(SceneCamera),
});
export type SceneTable = Static<typeof SceneTable>;
