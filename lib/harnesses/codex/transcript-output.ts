import type { Result } from "@/lib/harnesses/transcripts/story";
import { integer, object, unwrap, wordsIn } from "@/lib/harnesses/transcripts/values";

const HEADER_CHARS = 400;
const OUTPUT_MARK = "\nOutput:\n";
const EXIT_CODE = /^(?:Process exited with code|Exit code:) (-?\d{1,10})$/m;
const STILL_RUNNING = /^Process running with session ID \d+$/m;
const REFUSED = /^(?:apply_patch verification failed|exec_command failed|write_stdin failed|failed to |aborted)/;

/** A call's result, which Codex has wrapped in JSON or put under a header, depending on version and tool. */
export function readOutput(value: unknown): Result {
  const wrapped = object(unwrap(value));
  const exitCode = integer(object(wrapped.metadata).exit_code);
  if (exitCode !== undefined) return { output: wordsIn(wrapped.output), exitCode };

  const words = wordsIn(value);
  const end = /^(?:Chunk ID|Exit code|Wall time): /.test(words) ? words.indexOf(OUTPUT_MARK) : -1;
  if (end < 0 || end > HEADER_CHARS) return { output: words, ok: REFUSED.test(words) ? false : undefined };
  // The header's chunk id and wall time differ on every call, and would hide that two results are the same.
  const header = words.slice(0, end);
  const code = EXIT_CODE.exec(header)?.[1];
  const output = wordsIn([STILL_RUNNING.exec(header)?.[0], words.slice(end + OUTPUT_MARK.length)]);
  return { output, exitCode: code === undefined ? undefined : Number(code) };
}
