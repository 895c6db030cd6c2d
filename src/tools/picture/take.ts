import type { Sharp } from 'sharp';
import { caption } from '../../picture/annotations.js';
import { pickAcrossClasses, sightings } from '../../picture/boxes.js';
import type { Size } from '../../picture/camera.js';
import { encodePicture, fromPixels, fromTiles, TILE_GAP } from '../../picture/encoding.js';
import { placeMarks } from '../../picture/marks.js';
import type { Subject } from '../../picture/subjects.js';
import { Problem } from '../../problem.js';
import { annotateShot, drawShot, renderShot } from '../../sessions/shoot.js';
import type { View } from '../../sessions/view.js';
import { type Composition, compose } from './compose.js';
import { isRendered, refuseConflicts } from './conflicts.js';
import { describePose, describeSightings } from './describe.js';
import { classOf } from './looks.js';
import type { SceneInput, ShotInput, Viewport } from './schemas.js';

const LEAST_TILE = 16;

export interface Picture extends Size, Pick<Composition, 'view' | 'legend' | 'plan'> {
  image: Buffer;
  viewport: Viewport;
  note: string | undefined;
  tiles?: { view: string; box: number[] }[];
}

type Unencoded = Omit<Picture, 'image'> & { picture: Sharp };

export function sizeOf({ max_size, height }: SceneInput): Size {
  return { width: max_size, height: height ?? Math.round((max_size * 9) / 16) };
}

export async function takePicture(view: View, input: ShotInput, size: Size = sizeOf(input)): Promise<Picture> {
  refuseConflicts(input);
  const { picture, ...facts } = input.views
    ? await takeSheet(view, input, input.views, size)
    : await takeOne(view, input, size);
  return { ...facts, image: await encodePicture(picture, input.format, input.quality) };
}

async function takeOne(view: View, input: ShotInput, size: Size, title?: string): Promise<Unencoded> {
  const shot = await compose(view, input, size);
  if (title && !shot.plan) shot.annotations.push(...caption(title, size));
  const [rendered, listing] = [isRendered(input), input.include_objects || input.marks];
  const drawn = rendered && !listing ? undefined : await drawShot(view, shot, { with_owners: listing });
  let picture =
    drawn && !rendered ? fromPixels(drawn.pixels, size) : await renderShot(view, shot, input.shading === 'rendered');

  const viewport = describePose(shot, input);
  if (drawn?.owners instanceof Uint32Array) {
    // Ghosts are only there to give the rest a place.
    const seen = sightings(drawn.owners, shot.subjects.length, size).filter(
      ({ subject }) => !shot.looks.ghosts[subject],
    );
    const listed = pickAcrossClasses(
      seen,
      ({ subject }) => classOf(shot.subjects[subject] as Subject),
      input.max_objects,
    );
    const marks = input.marks ? placeMarks(listed, drawn.owners, size) : undefined;
    if (marks) picture = await annotateShot(view, shot, marks.items);
    viewport.objects_in_view = describeSightings(shot, listed, marks?.points);
    viewport.objects_in_view_total = seen.length;
    viewport.objects_truncated = seen.length > listed.length;
  }
  const grid = rendered ? 'Overlays are not drawn on a render.' : `The grid's lines are ${shot.grid?.spacing} m apart.`;
  const notes = [shot.subjects.length ? '' : 'There is nothing to draw here.', shot.grid ? grid : ''];
  return {
    ...size,
    picture,
    viewport,
    view: shot.view,
    legend: shot.legend,
    plan: shot.plan,
    note: notes.filter(Boolean).join(' ') || undefined,
  };
}

/** The facts beside the sheet are those of its first view, and its plan's. */
async function takeSheet(
  view: View,
  input: ShotInput,
  views: NonNullable<ShotInput['views']>,
  sheet: Size,
): Promise<Unencoded> {
  const columns = Math.ceil(Math.sqrt(views.length));
  const rows = Math.ceil(views.length / columns);
  const share = (whole: number, parts: number): number => Math.floor((whole + TILE_GAP) / parts) - TILE_GAP;
  const tile = { width: share(sheet.width, columns), height: share(sheet.height, rows) };
  if (Math.min(tile.width, tile.height) < LEAST_TILE) {
    throw new Problem('invalid_input', `The picture is too small for ${views.length} views.`, 'Raise max_size.');
  }
  const taken: Unencoded[] = [];
  for (const name of views) taken.push(await takeOne(view, { ...input, view: name }, tile, name));
  const tiles = views.map((name, at) => {
    const [left, top] = [(at % columns) * (tile.width + TILE_GAP), Math.floor(at / columns) * (tile.height + TILE_GAP)];
    return {
      view: name,
      box: [
        left / sheet.width,
        top / sheet.height,
        (left + tile.width) / sheet.width,
        (top + tile.height) / sheet.height,
      ],
    };
  });
  const picture = await fromTiles(
    taken.map((each) => each.picture),
    tile,
    columns,
    sheet,
  );
  return {
    ...(taken[0] as Unencoded),
    ...sheet,
    picture,
    view: 'sheet',
    plan: taken.find(({ plan }) => plan)?.plan,
    tiles,
  };
}
