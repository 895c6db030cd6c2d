import type { ComponentChildren, VNode } from 'preact';
import { useState } from 'preact/hooks';
import { Dialog } from '../parts/dialog.js';
import type { Focus } from '../workspace/use-focus.js';

const COLOR_KEYS = ['class', 'storey', 'type', 'material'];
/** No key is only a space. */
const ANOTHER = ' ';

interface Props {
  focus: Focus;
  plan: boolean;
  onPlan(plan: boolean): void;
  children: ComponentChildren;
}

export function Toolbar({ focus, plan, onPlan, children }: Props): VNode {
  return (
    <header class="toolbar">
      <fieldset class="segments" aria-label="Kind of view">
        <Toggle label="3D" on={!plan} onChange={() => onPlan(false)} />
        <Toggle label="Plan" on={plan} disabled={!focus.storeys.length} onChange={() => onPlan(true)} />
      </fieldset>
      <select
        aria-label="Storey"
        disabled={!focus.storeys.length}
        value={focus.storey?.id ?? ''}
        onChange={({ currentTarget }) => focus.setStorey(currentTarget.value)}
      >
        <option value="">All storeys</option>
        {focus.storeys.map(({ id, name }) => (
          <option key={id} value={id}>
            {name}
          </option>
        ))}
      </select>
      <ColorPicker focus={focus} />
      {children}
    </header>
  );
}

interface ToggleProps {
  label: string;
  on: boolean;
  disabled?: boolean;
  onChange(on: boolean): void;
}

export function Toggle({ label, on, disabled, onChange }: ToggleProps): VNode {
  return (
    <button type="button" class="quiet" aria-pressed={on} disabled={disabled} onClick={() => onChange(!on)}>
      {label}
    </button>
  );
}

function ColorPicker({ focus: { colorBy, setColorBy, hasModel } }: { focus: Focus }): VNode {
  const [asking, setAsking] = useState(false);
  return (
    <>
      <select
        aria-label="Colour by"
        disabled={!hasModel}
        value={colorBy}
        onChange={({ currentTarget: { value } }) => (value === ANOTHER ? setAsking(true) : setColorBy(value))}
      >
        <option value="">Model colours</option>
        {[...new Set([...COLOR_KEYS, colorBy || 'class'])].map((key) => (
          <option key={key} value={key}>
            Colour by {key}
          </option>
        ))}
        <option value={ANOTHER}>Colour by a property…</option>
      </select>
      {asking && (
        <Dialog title="Colour by a property" onClose={() => setAsking(false)}>
          <PropertyForm onChoose={setColorBy} />
        </Dialog>
      )}
    </>
  );
}

function PropertyForm({ onChoose }: { onChoose(key: string): void }): VNode {
  const [key, setKey] = useState('');
  return (
    <form method="dialog" onSubmit={() => onChoose(key.trim())}>
      <label>
        Property, quantity or attribute
        <input
          autofocus
          required
          placeholder="Pset_WallCommon.IsExternal"
          value={key}
          onInput={({ currentTarget }) => setKey(currentTarget.value)}
        />
      </label>
      <footer>
        <p>Or select an element, and press the drop beside one of its values.</p>
        <button type="submit" class="primary">
          Colour
        </button>
      </footer>
    </form>
  );
}
