/** Why a call failed, and what to do next: the server's problem document, or the like for a call that got none. */
export class Failure extends Error {
  constructor(
    readonly code: string,
    detail: string,
    readonly hint: string,
  ) {
    super(detail);
  }
}

export function unreachable(): Failure {
  return new Failure('unreachable', 'The server did not answer.', 'Check that it is running, then try again.');
}

/** A proxy's error page is no problem document. */
export function refusal(status: number, problem?: { code?: string; detail?: string; hint?: string } | null): Failure {
  const {
    code = 'unknown',
    detail = `The server answered with status ${status}.`,
    hint = 'Try again.',
  } = problem ?? {};
  return new Failure(code, detail, hint);
}

export function toFailure(error: unknown): Failure {
  return error instanceof Failure ? error : unreachable();
}
