import pino from "pino";
import { rootCause } from "@/db/errors";
import { maskSecrets } from "@/lib/protocol/secrets";

function describeError(thrown: unknown) {
  const error = rootCause(thrown);
  const code = "code" in error ? error.code : undefined;
  return { type: error.name, code, message: maskSecrets(error.message), stack: maskSecrets(error.stack ?? "") };
}

/** JSON lines on standard error. Standard output is for the person who started the server. */
export const log = pino(
  { level: process.env.LOOPWATCH_LOG_LEVEL || "info", base: null, serializers: { err: describeError } },
  process.stderr,
);
