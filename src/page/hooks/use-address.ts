import { useState } from 'preact/hooks';
import { useListener } from './use-listener.js';

/** What the URL holds, so that it survives a reload and can be sent to someone. */
export interface Address {
  session: string;
  tab: 'model' | 'gallery';
}

export function hrefOf({ session, tab }: Address): string {
  return `?${new URLSearchParams({ session, ...(tab === 'gallery' && { tab }) })}`;
}

function present(): Address {
  const query = new URLSearchParams(location.search);
  return { session: query.get('session') || 'default', tab: query.get('tab') === 'gallery' ? 'gallery' : 'model' };
}

export function useAddress(): [Address, (to: Address) => void] {
  const [address, setAddress] = useState(present);
  useListener('popstate', () => setAddress(present()));
  const go = (to: Address): void => {
    if (hrefOf(to) !== hrefOf(present())) history.pushState(null, '', hrefOf(to));
    setAddress(to);
  };
  return [address, go];
}
