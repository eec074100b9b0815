// A harness builds a request's title and context from its action, so the three would say the same things twice.

import type { AgentRequest } from "../protocol/requests";
import { presentAction, type ShownAction } from "./action";
import { relativePath } from "./paths";

const oneLine = (text: string) => text.trim().replace(/\s+/g, " ");

/** The request's title, unless that only quotes the command which is shown under it. */
export function requestHeading({ title }: Pick<AgentRequest, "title">, action: ShownAction | null): string {
  const [part] = action?.parts ?? [];
  const quoted = /^Run “(.+?)…?”\?$/s.exec(title)?.[1];
  return quoted && part?.kind === "command" && oneLine(part.text).startsWith(quoted) ? "Run this command?" : title;
}

/** The request's action without a description that its context repeats, and with paths from the worktree's root. */
export function requestAction(
  { action, context }: Pick<AgentRequest, "action" | "context">,
  folder: string | undefined,
): ShownAction | null {
  if (!action) return null;
  const { tool, parts, fields } = presentAction(action);
  const isRepeat = (name: string, value: string) =>
    // A context is rendered as Markdown, which does not show a link's address.
    /^(?:description|instruction)$/.test(name) && value.trim() === context?.trim() && !/\]\(|\]:/.test(value);
  return {
    tool,
    parts: parts.map((part) =>
      "path" in part && part.path ? { ...part, path: relativePath(part.path, folder) } : part,
    ),
    fields: fields.filter(({ name, value }) => !isRepeat(name, value)),
  };
}
