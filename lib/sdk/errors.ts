/** A failure that trying again will not cure: missing settings, bad input, or a refusal by the server. */
export class LoopwatchError extends Error {
  override name = "LoopwatchError";
  /** The server's stable code, such as `key_reused`, or one of the client's, such as `not_configured`. */
  readonly code: string;
  /** The HTTP status, when the server refused. */
  readonly status: number | undefined;

  constructor(code: string, message: string, options: { status?: number; cause?: unknown } = {}) {
    super(message, { cause: options.cause });
    this.code = code;
    this.status = options.status;
  }
}

export function messageOf(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  // A failed connection to a name with several addresses has an empty message and only a code.
  return error.message || codeOf(error) || error.name;
}

/** A system error's code, such as `ENOENT`. */
export function codeOf(error: unknown): string | undefined {
  return error instanceof Error && "code" in error && typeof error.code === "string" ? error.code : undefined;
}
