import { createContext } from 'preact';
import { useContext } from 'preact/hooks';
import type { SessionCalls } from '../api/calls.js';
import { Client } from '../api/client.js';

export const ClientContext = createContext(new Client());

export interface OpenSession {
  calls: SessionCalls;
  revision: number;
  /** Changes whenever what was asked of the session may have become stale. */
  version: string;
  /** Whether both the key and the session allow edits. */
  editable: boolean;
}

export const SessionContext = createContext<OpenSession | undefined>(undefined);

export function useSession(): OpenSession {
  return useContext(SessionContext) as OpenSession;
}
