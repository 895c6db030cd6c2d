import type { VNode } from 'preact';
import type { Sets, Thing } from '../api/answers.js';
import { Fact, Group } from '../parts/facts.js';
import { IconButton } from '../parts/icon.js';
import { Panel } from '../parts/panel.js';
import { Empty, Failed, Loading } from '../parts/states.js';
import { ownName } from '../parts/wording.js';
import type { Focus } from './use-focus.js';

/** Enough for any measurement, and few enough to hide the noise of floating point. */
const SHOWN_DIGITS = 10;

export function Properties({ focus, selected }: { focus: Focus; selected: Thing }): VNode {
  const thing = focus.found?.object ?? selected;
  const clear = <IconButton icon="close" label="Clear the selection" onClick={() => focus.select(undefined)} />;
  return (
    <Panel title="Properties" source={focus.lookup} controls={clear}>
      <div class="subject" aria-live="polite">
        <small>{thing.ifc_class ?? 'Blender object'}</small>
        <h3>{ownName(thing)}</h3>
        <code>{thing.global_id}</code>
      </div>
      <Contents focus={focus} isIfc={thing.ifc_class !== null} />
    </Panel>
  );
}

function Contents({ focus: { found, lookup, setColorBy }, isIfc }: { focus: Focus; isIfc: boolean }): VNode {
  if (!isIfc) return <Empty title="It is no part of the IFC model" />;
  if (!found && lookup.loading) return <Loading />;
  if (lookup.failure) return <Failed failure={lookup.failure} retry={lookup.retry} />;
  if (!found) return <Empty title="It is no longer in the model" />;
  const sets = [found.property_sets, found.quantity_sets].flatMap((kind) => Object.entries<Sets[string]>(kind ?? {}));
  if (!sets.length) return <Empty title="It has no properties or quantities" />;
  return (
    <>
      {sets.map(([set, { id: _stepId, ...values }]) => (
        <Group key={set} title={set}>
          <dl>
            {Object.entries(values).map(([name, value]) => (
              <Fact key={name} name={name}>
                <bdi title={JSON.stringify(value)}>{shown(value)}</bdi>
                <IconButton
                  icon="drop"
                  label={`Colour by ${set}.${name}`}
                  onClick={() => setColorBy(`${set}.${name}`)}
                />
              </Fact>
            ))}
          </dl>
        </Group>
      ))}
    </>
  );
}

function shown(value: unknown): string {
  if (value === null || value === '') return '–';
  if (typeof value === 'number' && !Number.isInteger(value)) return String(Number(value.toPrecision(SHOWN_DIGITS)));
  if (Array.isArray(value)) return value.map(shown).join(', ');
  return typeof value === 'object' ? JSON.stringify(value) : String(value);
}
