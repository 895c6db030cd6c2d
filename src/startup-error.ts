/** A fault that the person who runs the server can mend. The command prints its message, with no stack trace. */
export class StartupError extends Error {}
