import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { SpatialNode } from '../api/answers.js';
import { moveFocus } from '../parts/arrow-keys.js';
import { Icon } from '../parts/icon.js';
import { Panel } from '../parts/panel.js';
import { Answered } from '../parts/states.js';
import { formatNumber } from '../parts/wording.js';
import { type Focus, storeyOf } from './use-focus.js';

interface Row {
  /** The places of the node and its ancestors among their siblings. A GlobalId may be missing or repeated. */
  path: string;
  node: SpatialNode;
  level: number;
  /** The storey that it is, or is in. */
  storey?: string;
  /** Undefined for a leaf. */
  open?: boolean;
}

export function Structure({ focus }: { focus: Focus }): VNode {
  return (
    <Panel title="Structure" source={focus.structure}>
      <Answered asked={focus.structure}>{({ tree }) => <Tree root={tree} focus={focus} />}</Answered>
    </Panel>
  );
}

function Tree({ root, focus }: { root: SpatialNode; focus: Focus }): VNode {
  const [opened, setOpened] = useState<Record<string, boolean>>({});
  const [visited, setVisited] = useState('0');
  const rows = rowsOf({ path: '0', node: root, level: 1 }, opened);
  const tabStop = rows.some(({ path }) => path === visited) ? visited : '0';

  const setOpen = ({ path }: Row, open: boolean): void => setOpened({ ...opened, [path]: open });
  const choose = ({ node, storey }: Row): void => {
    const narrows = node === root || storeyOf(node) !== undefined;
    if (narrows || focus.storey) focus.setStorey(storey);
    focus.select(
      narrows ? undefined : { ...node, name: `${node.ifc_class}/${node.name}` },
      storey ? 'list' : undefined,
    );
  };
  const onKey = (row: Row, event: KeyboardEvent): void => {
    if (event.key === 'Enter' || event.key === ' ') choose(row);
    else if (event.key === 'ArrowRight' || event.key === 'ArrowLeft') setOpen(row, event.key === 'ArrowRight');
    else return;
    event.preventDefault();
  };
  const onClick = (row: Row, { target }: MouseEvent): void =>
    row.open !== undefined && (target as Element).closest('.twisty') ? setOpen(row, !row.open) : choose(row);
  const chosen = [focus.storey?.id ?? root.global_id, focus.selected?.global_id];

  return (
    <div class="tree" role="tree" aria-label="Storeys and spaces" onKeyDown={moveFocus}>
      {rows.map((row) => (
        <div
          key={row.path}
          role="treeitem"
          aria-level={row.level}
          aria-expanded={row.open}
          aria-selected={chosen.includes(row.node.global_id)}
          tabIndex={row.path === tabStop ? 0 : -1}
          title={`${row.node.ifc_class} ${row.node.name ?? ''}`}
          style={{ '--level': row.level }}
          onFocus={() => setVisited(row.path)}
          onClick={(event) => onClick(row, event)}
          onKeyDown={(event) => onKey(row, event)}
        >
          <span class="twisty">{row.open !== undefined && <Icon name="chevron" />}</span>
          <bdi>{row.node.name || row.node.ifc_class}</bdi>
          {!!row.node.element_total && (
            <small title="Elements that it contains directly">{formatNumber(row.node.element_total)}</small>
          )}
        </div>
      ))}
    </div>
  );
}

/** The rows that can be seen. At first, everything down to the storeys. */
function rowsOf(row: Row, opened: Record<string, boolean>): Row[] {
  const { path, node, level } = row;
  const storey = storeyOf(node)?.id ?? row.storey;
  const children = node.children ?? [];
  const open = children.length ? (opened[path] ?? storey === undefined) : undefined;
  const below = (open ? children : []).flatMap((child, place) =>
    rowsOf({ path: `${path}.${place}`, node: child, level: level + 1, storey }, opened),
  );
  return [{ ...row, storey, open }, ...below];
}
