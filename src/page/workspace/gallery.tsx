import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { KeptPicture } from '../api/answers.js';
import { useSession } from '../hooks/contexts.js';
import { useAnswer } from '../hooks/use-answer.js';
import { useObjectUrl } from '../hooks/use-object-url.js';
import { Dialog } from '../parts/dialog.js';
import { Pager } from '../parts/pager.js';
import { Panel } from '../parts/panel.js';
import { Answered, Empty } from '../parts/states.js';
import { formatTime } from '../parts/wording.js';

const PAGE_PICTURES = 12;

export function Gallery({ version }: { version: string }): VNode {
  const { calls } = useSession();
  const [offset, setOffset] = useState(0);
  const asked = useAnswer(calls.gallery(PAGE_PICTURES, offset), version);
  const pager = <Pager offset={offset} limit={PAGE_PICTURES} total={asked.answer?.total} onMove={setOffset} />;
  return (
    <Panel title="Gallery" source={asked} controls={pager}>
      <Answered asked={asked}>
        {({ pictures }) =>
          pictures.length ? (
            <ul>
              {pictures.map((picture) => (
                <Card key={picture.n} {...picture} />
              ))}
            </ul>
          ) : (
            <Empty title="No pictures yet">
              <p>
                When an agent or a script calls <code>show</code>, its picture appears here.
              </p>
            </Empty>
          )
        }
      </Answered>
    </Panel>
  );
}

function Card({ n, label, time }: KeptPicture): VNode {
  const call = useSession().calls.keptPicture(n);
  const asked = useAnswer(call);
  const url = useObjectUrl(asked.answer);
  const [enlarged, setEnlarged] = useState(false);
  const title = label || `Picture ${n}`;
  return (
    <li>
      <div class="thumbnail">
        <Answered asked={asked}>
          {() => (
            <button type="button" onClick={() => setEnlarged(true)}>
              <img src={url} alt={title} />
            </button>
          )}
        </Answered>
      </div>
      <p>
        <bdi>{title}</bdi>
        <small>{formatTime(time)}</small>
      </p>
      {enlarged && (
        <Dialog title={title} wide onClose={() => setEnlarged(false)}>
          <img src={url} alt={title} />
          <a href={url} download={call.fileName}>
            Save the picture
          </a>
        </Dialog>
      )}
    </li>
  );
}
