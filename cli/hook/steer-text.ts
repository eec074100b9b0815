import type { Directive } from "@/lib/protocol/directives";
import { head } from "@/lib/text/format";

/** A harness may cut a hook's text at 10,000 characters. What does not fit goes with the next step. */
export const MAX_STEER_CHARS = 9000;

export const steerText = ({ by, text }: Directive) => `Message from ${by}, sent through Loopwatch: ${text}`;

/** A steer in parts that each fit into a hook's text, and say that more follows. */
export function steerParts(steer: Directive): string[] {
  const parts: string[] = [];
  let rest = steerText(steer);
  while (rest.length > MAX_STEER_CHARS) {
    const most = head(rest, MAX_STEER_CHARS);
    const lineEnd = most.lastIndexOf("\n") + 1;
    const part = lineEnd > MAX_STEER_CHARS / 2 ? most.slice(0, lineEnd) : most;
    parts.push(part);
    rest = rest.slice(part.length);
  }
  if (parts.length === 0) return [rest];
  return [...parts, rest].map((part, index) => {
    const more = index < parts.length ? " The next comes with a tool's result, or when you end your turn." : "";
    return `[Part ${index + 1} of ${parts.length + 1} of a message from ${steer.by}.${more}]\n${part}`;
  });
}
