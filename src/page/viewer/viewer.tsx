import type { VNode } from 'preact';
import { useId, useRef, useState } from 'preact/hooks';
import { useSession } from '../hooks/contexts.js';
import { useAction } from '../hooks/use-action.js';
import { type Asked, useAnswer } from '../hooks/use-answer.js';
import { useObjectUrl } from '../hooks/use-object-url.js';
import { CurlButton } from '../parts/curl-button.js';
import { IconButton } from '../parts/icon.js';
import { ActionFailed, Empty, Failed, Loading } from '../parts/states.js';
import type { Focus, Storey } from '../workspace/use-focus.js';
import { HOME, inputsOf, zoomed } from './camera.js';
import { Legend } from './legend.js';
import { Toggle, Toolbar } from './toolbar.js';
import { useCaption } from './use-caption.js';
import { useGestures, ZOOM_STEP } from './use-gestures.js';
import { usePictureSize } from './use-picture-size.js';

/** The picture, which the server draws anew for each move of the camera. */
export function Viewer({ focus }: { focus: Focus }): VNode {
  const { calls, version } = useSession();
  const [camera, setCamera] = useState(HOME);
  const [wantsPlan, setWantsPlan] = useState(false);
  const [framed, setFramed] = useState(false);
  const plan = wantsPlan && focus.storey !== undefined;
  const highlighted = focus.found?.object;
  const recentre = (): void => setCamera({ ...camera, zoom: 1, pan: HOME.pan });

  const picking = useAction();
  const { dragging, handlers } = useGestures({
    flat: plan,
    move: setCamera,
    // In the frame that the user sees, which may be behind the camera.
    onPick: (x, y) =>
      picking.run(async (client) => {
        if (!frame.answer) return;
        const { object } = await client.send(calls.tool('pick', { ...frame.call?.body, x, y }));
        focus.select(object ?? undefined);
      }),
    onEscape: () => focus.select(undefined),
  });

  const stage = useRef<HTMLDivElement>(null);
  const size = usePictureSize(stage, dragging);
  const subject = {
    view: plan ? 'plan' : undefined,
    storey: focus.storey?.id,
    color_by: focus.colorBy || undefined,
    ...(highlighted && { highlight: { names: [highlighted.name] }, ghost: focus.ghost }),
  };
  const shot = {
    ...subject,
    ...(highlighted && framed && { fit: 'highlighted' }),
    ...inputsOf(camera, plan),
    ...size,
    format: dragging ? 'jpeg' : 'png',
  };
  const frame = useAnswer(size && focus.settled ? calls.screenshot(shot) : undefined, version);
  const url = useObjectUrl(frame.answer);
  // After the frame, which it would otherwise hold up.
  const { legend, note } = useCaption(url && focus.settled && !frame.loading ? subject : undefined);

  const hint = useId();
  return (
    <section class="viewer" aria-label="Picture" aria-busy={frame.loading || !focus.settled}>
      <Toolbar
        focus={focus}
        plan={plan}
        onPlan={(wanted) => {
          if (wanted && !focus.storey) focus.setStorey(groundFloorOf(focus.storeys)?.id);
          setWantsPlan(wanted);
          recentre();
        }}
      >
        <CurlButton of="the picture" call={frame.call} />
      </Toolbar>
      <div class="stage" ref={stage}>
        <div
          class={dragging ? 'surface dragging' : 'surface'}
          role="application"
          aria-label="Model view"
          aria-describedby={hint}
          // biome-ignore lint/a11y/noNoninteractiveTabindex: it is steered with the keys.
          tabIndex={0}
          {...handlers}
        >
          {url && <img src={url} alt={`${plan ? 'Plan' : 'View'} of ${focus.storey?.name ?? 'the model'}`} />}
          <p class="hint" id={hint} hidden={!url || !!note}>
            <span class="for-pointer">Drag to {plan ? 'pan' : 'orbit, Shift-drag to pan'}, scroll to zoom</span>
            <span class="for-keys">Arrows {plan ? 'pan' : 'orbit, with Shift pan'}, + and − zoom, Enter selects</span>
          </p>
        </div>
        {url && !note ? (
          <div class="floating zoom">
            <IconButton icon="plus" label="Zoom in" onClick={() => setCamera(zoomed(camera, ZOOM_STEP))} />
            <IconButton icon="minus" label="Zoom out" onClick={() => setCamera(zoomed(camera, 1 / ZOOM_STEP))} />
            <IconButton icon="fit" label="Reset the view" onClick={() => setCamera(HOME)} />
          </div>
        ) : (
          <NoPicture frame={frame} note={note} />
        )}
        {highlighted && (
          <div class="floating on-selection">
            <Toggle label="Fade the rest" on={focus.ghost} onChange={focus.setGhost} />
            <Toggle
              label="Zoom to it"
              on={framed}
              onChange={(on) => {
                setFramed(on);
                recentre();
              }}
            />
          </div>
        )}
      </div>
      {url && legend && <Legend legend={legend} />}
      <ActionFailed title="Nothing was selected" action={picking} />
    </section>
  );
}

function groundFloorOf(storeys: Storey[]): Storey | undefined {
  return storeys.toSorted((a, b) => Math.abs(a.elevation) - Math.abs(b.elevation))[0];
}

function NoPicture({ frame: { answer, failure, loading, retry }, note }: { frame: Asked<Blob>; note?: string }): VNode {
  if (answer && note) return <Empty title={note} />;
  if (!failure || loading) return <Loading />;
  if (failure.code === 'nothing_to_show') return <Empty title={failure.message} />;
  return <Failed failure={failure} retry={retry} />;
}
