import type { Identity, KeptPicture, Page, SessionFacts, ToolAnswers } from './answers.js';

/** A request as plain data, so that the same value is sent, compared, and shown as a curl line. */
export interface Call<Answer = unknown> {
  /** Relative to the page, so that a proxy may serve both under a prefix. */
  path: string;
  /** Makes it a POST. */
  body?: object;
  /** Set if the answer is a file and not JSON. */
  fileName?: string;
  /** Never set: it only carries the type. */
  answer?: Answer;
}

const MOST_SESSIONS = 500;

export const whoAmI: Call<Identity> = { path: 'whoami' };

export const listSessions: Call<Page & { sessions: SessionFacts[] }> = { path: `sessions?limit=${MOST_SESSIONS}` };

export function signIn(token: string): Call<{ key: string }> {
  return { path: 'sign-in', body: { token } };
}

export function urlOf({ path }: Call): string {
  return new URL(path, document.baseURI).href;
}

/** The calls on one session. */
export class SessionCalls {
  private readonly path: string;

  constructor(readonly id: string) {
    this.path = `sessions/${encodeURIComponent(id)}`;
  }

  facts(): Call<SessionFacts> {
    return { path: this.path };
  }

  events(): Call {
    return { path: `${this.path}/events` };
  }

  tool<Name extends keyof ToolAnswers>(name: Name, input: object = {}): Call<ToolAnswers[Name]> {
    return { path: `tools/${name}`, body: { session_id: this.id, ...input } };
  }

  screenshot(shot: { format: string }): Call<Blob> {
    return { path: 'screenshot', body: { session_id: this.id, ...shot }, fileName: `view.${shot.format}` };
  }

  gallery(limit: number, offset: number): Call<Page & { pictures: KeptPicture[] }> {
    return { path: `${this.path}/gallery?limit=${limit}&offset=${offset}` };
  }

  keptPicture(n: number): Call<Blob> {
    return { path: `${this.path}/gallery/${n}`, fileName: `picture-${n}.png` };
  }

  file(name: string): Call<Blob> {
    const parts = name.split('/');
    return { path: `${this.path}/files/${parts.map(encodeURIComponent).join('/')}`, fileName: parts.at(-1) };
  }
}
