import { createParser } from 'eventsource-parser';
import type { SessionFacts } from './answers.js';
import { type Call, urlOf } from './calls.js';
import { refusal, unreachable } from './failure.js';

/** The page's one way to the server. */
export class Client {
  private readonly headers: Record<string, string>;

  constructor(
    key?: string,
    private readonly onUnknownKey?: () => void,
  ) {
    this.headers = key === undefined ? {} : { authorization: `Bearer ${key}` };
  }

  async send<Answer>(call: Call<Answer>, signal?: AbortSignal): Promise<Answer> {
    const response = await this.fetch(call, signal);
    return call.fileName === undefined ? response.json() : (response.blob() as Promise<Answer>);
  }

  /** Resolves when the stream ends. EventSource cannot send a key. */
  async follow(call: Call, onEvent: (name: string, data: unknown) => void, signal: AbortSignal): Promise<void> {
    const { body } = await this.fetch(call, signal);
    const parser = createParser({ onEvent: ({ event = '', data }) => onEvent(event, JSON.parse(data)) });
    await body?.pipeThrough(new TextDecoderStream()).pipeTo(new WritableStream({ write: (text) => parser.feed(text) }));
  }

  /** Makes a session of a file. fetch cannot report an upload's progress. */
  upload(file: File, onProgress: (share: number) => void, signal: AbortSignal): Promise<SessionFacts> {
    const form = new FormData();
    form.append('file', file);
    const request = new XMLHttpRequest();
    request.open('POST', urlOf({ path: 'sessions' }));
    for (const header of Object.entries(this.headers)) request.setRequestHeader(...header);
    request.responseType = 'json';
    request.upload.onprogress = ({ loaded, total }) => onProgress(loaded / total);
    signal.addEventListener('abort', () => request.abort());
    return new Promise((resolve, reject) => {
      request.onloadend = () => {
        if (request.status === 201) resolve(request.response);
        else reject(request.status ? refusal(request.status, request.response) : unreachable());
      };
      request.send(form);
    });
  }

  private async fetch(call: Call, signal?: AbortSignal): Promise<Response> {
    const response = await fetch(urlOf(call), {
      method: call.body ? 'POST' : 'GET',
      headers: { ...this.headers, ...(call.body && { 'content-type': 'application/json' }) },
      body: JSON.stringify(call.body),
      signal,
    });
    if (response.ok) return response;
    const failure = refusal(response.status, await response.json().catch(() => null));
    if (failure.code === 'unauthorized') this.onUnknownKey?.();
    throw failure;
  }
}
