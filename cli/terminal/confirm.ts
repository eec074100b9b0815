import { createInterface } from "node:readline";

/** Only a yes is a yes: an empty line or the end of the input is not. */
export async function confirm(question: string): Promise<boolean> {
  process.stderr.write(`${question} [y/N] `);
  const lines = createInterface({ input: process.stdin });
  const { value = "" } = await lines[Symbol.asyncIterator]().next();
  lines.close();
  if (!process.stdin.isTTY) process.stderr.write("\n");
  return /^y(es)?$/i.test(value.trim());
}
