/** The documented exit codes, which scripts rely on. */
export const EXIT = { ok: 0, failed: 1, usage: 2, unanswered: 3 } as const;

/** A line for the person. It goes to standard error, which leaves standard output to answers and to children. */
export function printMessage(line: string): void {
  process.stderr.write(`loopwatch: ${line}\n`);
}
