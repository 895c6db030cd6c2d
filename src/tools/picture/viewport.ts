import { vec3 } from 'gl-matrix';
import { compareText } from '../../count.js';
import { findStorey, storeysOf } from '../../model/storeys.js';
import { pickAcrossClasses, type Sighting, sightings } from '../../picture/boxes.js';
import { fit, forwardOf, NAMED_VIEWS, type Pose, type Size, throughCamera } from '../../picture/camera.js';
import { classColor, UNCLASSIFIED } from '../../picture/class-colors.js';
import { encodePicture } from '../../picture/encoding.js';
import { gridUnder } from '../../picture/grid.js';
import { type Extent, type Stage, type Subject, subjectsOn } from '../../picture/subjects.js';
import { Problem } from '../../problem.js';
import { drawShot, renderShot, type Shot, stageOf } from '../../sessions/shoot.js';
import type { View } from '../../sessions/view.js';
import type { ShotInput, Viewport } from './schemas.js';

const SELECTED = [1, 0.55, 0.1];
const EMPTY_STAGE: Extent = { centre: [0, 0, 0], half: [1, 1, 1] };

export interface Picture extends Size {
  image: Buffer;
  viewport: Viewport;
  note: string | undefined;
  legend: Record<string, number[]> | undefined;
}

export function sizeOf(maxSize: number): Size {
  return { width: maxSize, height: Math.round((maxSize * 9) / 16) };
}

/** A shot holds no state: the same inputs on the same revision give the same picture. */
export async function takePicture(view: View, input: ShotInput, size: Size): Promise<Picture> {
  if (input.view && (input.azimuth !== undefined || input.elevation !== undefined)) {
    throw new Problem(
      'invalid_input',
      'A view and an angle cannot be used together.',
      'Give view, or azimuth and elevation.',
    );
  }
  if (input.storey !== undefined) await view.model();
  const stage = await stageOf(view);
  const isSelected = selectionOn(stage);
  const subjects = choose(stage, input, isSelected);
  const framed = input.fit === 'selected' ? subjects.filter(isSelected) : subjects;
  if (input.fit === 'selected' && !framed.length) {
    throw new Problem(
      'nothing_to_show',
      'Nothing that can be seen is selected.',
      'Call select_objects, or use fit "all".',
    );
  }
  const extents = subjects.length ? subjects : [EMPTY_STAGE];
  const rendered = input.shading === 'material' || input.shading === 'rendered';
  const grid = input.show_overlays && !rendered ? gridUnder(extents, stage.model?.geometry.origin ?? []) : undefined;
  const shot: Shot = {
    stage,
    size,
    subjects,
    grid,
    pose: poseOf(input, stage, framed.length ? framed : extents, size),
    extents: grid ? [...extents, grid.extent] : extents,
    tints: tintsOf(subjects, input, isSelected),
    wireframe: input.shading === 'wireframe',
  };

  const drawn = rendered && !input.include_objects ? undefined : await drawShot(view, shot, input.include_objects);
  const picture = drawn && !rendered ? drawn.picture : await renderShot(view, shot, input.shading === 'rendered');
  const classes = input.shading === 'class_colors' ? [...new Set(subjects.map(classOf))].sort(compareText) : undefined;
  const notes = [
    subjects.length ? '' : 'There is nothing to draw here.',
    grid ? `The grid's lines are ${grid.spacing} m apart.` : '',
    input.show_overlays && rendered ? 'Overlays are not drawn on a render.' : '',
  ];
  return {
    ...size,
    image: await encodePicture(picture, input.format, input.quality),
    viewport: {
      ...describePose(shot, input),
      ...(drawn?.owners && describeObjects(shot, drawn.owners, input.max_objects)),
    },
    note: notes.filter(Boolean).join(' ') || undefined,
    legend: classes && Object.fromEntries(classes.map((name) => [name, classColor(name)])),
  };
}

function selectionOn({ table }: Stage): (subject: Subject) => boolean {
  const products = new Set(table.selected);
  return ({ source }) => ('object' in source ? source.object.selected : products.has(source.placed.id));
}

/** Spaces and openings are left out, unless they are what was asked for or all that there is. */
function choose(stage: Stage, input: ShotInput, isSelected: (subject: Subject) => boolean): readonly Subject[] {
  let subjects = subjectsOn(stage);
  if (input.storey !== undefined && stage.model) {
    const { index } = stage.model;
    const storey = findStorey(index, input.storey);
    subjects = subjects.filter(({ product }) => product && storeysOf(index, product).includes(storey));
  }
  const built = subjects.filter((subject) => subject.built || (input.fit === 'selected' && isSelected(subject)));
  return built.length ? built : subjects;
}

function poseOf(
  { view, azimuth, elevation }: ShotInput,
  { table }: Stage,
  framed: readonly Extent[],
  size: Size,
): Pose {
  if (view !== 'camera') {
    const angled = azimuth !== undefined || elevation !== undefined;
    const direction = angled
      ? { azimuth: azimuth ?? 0, elevation: elevation ?? 30, orthographic: false }
      : NAMED_VIEWS[view ?? 'iso'];
    return fit(framed, direction, size);
  }
  if (table.camera) return throughCamera(table.camera, size);
  throw new Problem(
    'nothing_to_show',
    'The scene has no camera.',
    'Use another view, or add a camera with call_operator.',
  );
}

function tintsOf(
  subjects: readonly Subject[],
  input: ShotInput,
  isSelected: (subject: Subject) => boolean,
): Float32Array {
  const tints = new Float32Array(4 * subjects.length).fill(Number.NaN);
  subjects.forEach((subject, at) => {
    if (input.shading === 'class_colors') tints.set([...classColor(classOf(subject)), 1], 4 * at);
    if (input.shading === 'wireframe') tints.set([0.1, 0.12, 0.16, 1], 4 * at);
    if (input.show_overlays && isSelected(subject)) tints.set(SELECTED, 4 * at);
  });
  return tints;
}

function classOf({ product }: Subject): string {
  return product?.ifcClass ?? UNCLASSIFIED;
}

function describePose({ pose, stage }: Shot, { view, azimuth, elevation, storey }: ShotInput): Viewport {
  const target = vec3.scaleAndAdd([0, 0, 0], pose.eye, forwardOf(pose), pose.distance);
  const [x, y, z, w] = pose.rotation;
  const projection = pose.orthographic ? 'ORTHO' : 'PERSP';
  return {
    view_rotation: [w, x, y, z] as number[],
    view_perspective: view === 'camera' ? 'CAMERA' : projection,
    is_orthographic_side_view: view !== 'camera' && pose.orthographic,
    view_distance: pose.distance,
    view_location: Array.from(target, (value, axis) => value + (stage.model?.geometry.origin[axis] ?? 0)),
    azimuth,
    elevation,
    storey,
  };
}

function describeObjects({ subjects, size, pose, stage }: Shot, owners: Uint32Array, most: number): Partial<Viewport> {
  const subjectOf = ({ subject }: Sighting): Subject => subjects[subject] as Subject;
  const seen = sightings(owners, subjects.length, size);
  const forward = forwardOf(pose);
  const listed = pickAcrossClasses(seen, (sighting) => classOf(subjectOf(sighting)), most).map((sighting) => {
    const { product, source, centre } = subjectOf(sighting);
    return {
      name: 'object' in source ? source.object.name : (product && stage.model?.index.nameOf(product)) || '',
      ifc_class: product?.ifcClass ?? null,
      global_id: product?.globalId ?? null,
      box: sighting.box,
      depth: Math.round(100 * (vec3.dot(forward, centre as vec3) - vec3.dot(forward, pose.eye))) / 100,
      share: Number(sighting.share.toPrecision(3)),
    };
  });
  return {
    objects_in_view: listed,
    objects_in_view_total: seen.length,
    objects_truncated: seen.length > listed.length,
  };
}
