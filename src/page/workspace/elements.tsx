import type { VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { ToolAnswers } from '../api/answers.js';
import { useSession } from '../hooks/contexts.js';
import { useAnswer } from '../hooks/use-answer.js';
import { moveFocus } from '../parts/arrow-keys.js';
import { Pager } from '../parts/pager.js';
import { Panel } from '../parts/panel.js';
import { Answered, Empty } from '../parts/states.js';
import { formatNumber, ownName } from '../parts/wording.js';
import type { Focus } from './use-focus.js';

const PAGE_ROWS = 100;
const GLOBAL_ID = /^[0-3][\w$]{21}$/;

export function Elements({ focus }: { focus: Focus }): VNode {
  const { calls, version } = useSession();
  const [search, setSearch] = useState('');
  const text = search.trim();
  const filters = {
    storey: focus.storey?.id,
    ...(GLOBAL_ID.test(text) ? { selector: `GlobalId="${text}"` } : { name_contains: text || undefined }),
  };
  // A place in one list means nothing in another.
  const list = JSON.stringify(filters);
  const [place, setPlace] = useState({ list, offset: 0 });
  const offset = place.list === list ? place.offset : 0;
  const call = calls.tool('list_elements', { ...filters, limit: PAGE_ROWS, offset });
  const asked = useAnswer(focus.structure.loading ? undefined : call, version);
  const total = asked.answer?.total;
  const where = focus.storey ? ` in ${focus.storey.name}` : '';

  const controls = (
    <>
      <span class="count" role="status">
        {total !== undefined && `${formatNumber(total)}${where}`}
      </span>
      <Pager offset={offset} limit={PAGE_ROWS} total={total} onMove={(to) => setPlace({ list, offset: to })} />
      <input
        type="search"
        aria-label="Search elements"
        placeholder="Name, class or GlobalId"
        maxLength={1000}
        value={search}
        onInput={({ currentTarget }) => setSearch(currentTarget.value)}
      />
    </>
  );
  return (
    <Panel title="Elements" source={asked} controls={controls}>
      <Answered asked={asked}>
        {({ elements }) =>
          elements.length ? (
            <Table key={JSON.stringify(asked.call)} elements={elements} focus={focus} />
          ) : (
            <Empty title={text ? `Nothing${where} matches “${text}”` : `No elements${where}`} />
          )
        }
      </Answered>
    </Panel>
  );
}

function Table({ elements, focus }: { elements: ToolAnswers['list_elements']['elements']; focus: Focus }): VNode {
  const scroller = useRef<HTMLDivElement>(null);
  const selectedName = (focus.found?.object ?? focus.selected)?.name;
  const selectedRow = elements.findIndex(({ name }) => name === selectedName);
  const tabStop = Math.max(selectedRow, 0);

  // scrollIntoView would also scroll a narrow page away from the picture that was just clicked.
  useLayoutEffect(() => {
    const box = scroller.current;
    const row = box?.querySelectorAll<HTMLElement>('tbody tr')[selectedRow];
    if (!box || !row) return;
    const top = row.offsetTop - box.scrollTop;
    if (top < row.offsetHeight || top > box.clientHeight - row.offsetHeight)
      box.scrollTop += top - box.clientHeight / 2;
  }, [selectedRow]);

  return (
    <div class="scroller" ref={scroller}>
      <table onKeyDown={moveFocus}>
        <thead>
          <tr>
            <th>Name</th>
            <th>Class</th>
            <th class="size">Size (m)</th>
            <th class="global-id">GlobalId</th>
          </tr>
        </thead>
        <tbody>
          {elements.map((element, row) => (
            <tr key={element.name} onClick={() => focus.select(element, 'list')}>
              <td title={ownName(element)}>
                <button type="button" aria-pressed={row === selectedRow} tabIndex={row === tabStop ? 0 : -1}>
                  {ownName(element)}
                </button>
              </td>
              <td>{element.ifc_class}</td>
              <td class="size">
                {element.type === 'EMPTY' ? '–' : element.dimensions.map((side) => side.toFixed(2)).join(' × ')}
              </td>
              <td class="global-id">{element.global_id}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
