import type { VNode } from 'preact';
import type { SessionFacts } from '../api/answers.js';
import { useSession } from '../hooks/contexts.js';
import type { Address } from '../hooks/use-address.js';
import type { Followed } from '../hooks/use-events.js';
import { Viewer } from '../viewer/viewer.js';
import { DownloadButton } from './download-button.js';
import { Elements } from './elements.js';
import { Gallery } from './gallery.js';
import { Overview } from './overview.js';
import { Properties } from './properties.js';
import { Revisions } from './revisions.js';
import { SessionBar } from './session-bar.js';
import { Structure } from './structure.js';
import { useFocus } from './use-focus.js';

interface Props {
  address: Address;
  go(to: Address): void;
  facts: SessionFacts;
  followed: Followed;
}

export function Workspace({ address, go, facts, followed }: Props): VNode {
  const { version } = useSession();
  const focus = useFocus();
  const inGallery = address.tab === 'gallery';
  return (
    <main class={`workspace in-${address.tab}`}>
      <SessionBar address={address} go={go} followed={followed}>
        <DownloadButton facts={facts} hasModel={focus.hasModel} />
      </SessionBar>
      {inGallery && <Gallery version={`${version}:${followed.pictures}`} />}
      {/* It stays, so that the view is as it was left. */}
      <div class="model" hidden={inGallery}>
        <Viewer focus={focus} />
        {focus.selected ? <Properties focus={focus} selected={focus.selected} /> : <Overview />}
        <Elements focus={focus} />
        <Structure focus={focus} />
      </div>
      <Revisions />
    </main>
  );
}
