import type { ReactNode } from "react";
import { keyedByIndex } from "./keyed";

const FLAG = /(?<![^\s"'])(--?[a-z][\w-]*=?)/i;
const MOST_FLAGS = 200;

/**
 * Keeps a line from breaking at a flag's hyphens, without adding a character that would be copied. An inline block,
 * unlike `nowrap`, still wraps a flag that is longer than a line. Anything but text is left as it is.
 */
export function wholeFlags(text: ReactNode): ReactNode {
  const pieces = typeof text === "string" ? text.split(FLAG) : [];
  if (pieces.length < 2 || pieces.length > 2 * MOST_FLAGS + 1) return text;
  return keyedByIndex(pieces.map((piece, at) => (at % 2 ? asBlock(piece) : piece)));
}

const asBlock = (flag: string) => <span className="inline-block">{flag}</span>;
