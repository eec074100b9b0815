import { clip, head, plural } from "@/lib/text/format";
import { maskSecrets } from "@/lib/text/secrets";
import { asObject, objectsIn } from "@/lib/values/json";
import { text } from "../values";
import type { Prompt } from "./adapter";
import { commandOf, pathOf } from "./fields";

const TITLE_CHARS = 100;

/** Masked before it is cut, since half a secret is no longer recognised. */
export const oneLine = (words: string, max = TITLE_CHARS) =>
  clip(maskSecrets(head(words.trim(), 2000)).replace(/\s+/g, " "), max);

const within = (cwd: string | undefined, path: string) =>
  cwd && path.startsWith(`${cwd}/`) ? path.slice(cwd.length + 1) : path;

function patchTitle(patch: string, cwd: string | undefined): string {
  const changes = [...patch.matchAll(/^\*\*\* (Add|Update|Delete) File: (.{1,300})/gm)];
  const [, verb, path] = changes[0] ?? [];
  if (!path) return "Apply a patch?";
  if (changes.length > 1) return `Change ${plural(changes.length, "file")}?`;
  return `${verb === "Update" ? "Edit" : verb} ${oneLine(within(cwd, path))}?`;
}

function titleOf(tool: string, input: unknown, cwd: string | undefined): string {
  const { plan, patch, patchText, url, query, content, old_string, oldString, edits } = asObject(input);
  const [command, path, change] = [commandOf(input), pathOf(input), text(patch) ?? text(patchText)];
  const [, server, action] = /^mcp__(.+?)__(.+)$/.exec(head(tool, 200)) ?? [];
  if (action) return `Use “${action.replaceAll("_", " ")}” of ${server}?`;
  if (text(plan)) return "Go ahead with this plan?";
  // The command itself, never the agent's description of it: the title may be all that a person reads.
  if (command) return `Run “${oneLine(command)}”?`;
  if (path) {
    const edited = [change, old_string, oldString, edits].some((part) => part !== undefined) || /edit/i.test(tool);
    const verb = edited ? "Edit" : content !== undefined ? "Write" : /read/i.test(tool) ? "Read" : `Use ${tool} on`;
    return `${verb} ${oneLine(within(cwd, path))}?`;
  }
  if (change) return patchTitle(change, cwd);
  if (typeof url === "string") return `Fetch ${oneLine(url)}?`;
  return typeof query === "string" ? `Search for “${oneLine(query)}”?` : `Use ${oneLine(tool)}?`;
}

export function approval(tool: string, input: unknown, { cwd, editable }: { cwd?: string; editable: boolean }): Prompt {
  const { description, instruction } = asObject(input);
  const why = text(description) ?? text(instruction);
  return { kind: "approval", title: titleOf(tool, input, cwd), context: why, action: { tool, input }, editable };
}

/** The id of a harness's question, by its place. */
export const questionId = (index: number) => `q${index + 1}`;

/** Harnesses differ only in a few field names here. Undefined if there is no question in it. */
export function questions(asked: unknown): Prompt | undefined {
  const all = objectsIn(asked).map((one, index) => ({
    id: questionId(index),
    text: text(one.question) ?? text(one.header) ?? "What should the agent do?",
    multiple: one.multiSelect === true || one.multiple === true,
    options: (one.type === "yesno" ? [{ label: "Yes" }, { label: "No" }] : objectsIn(one.options)).flatMap((option) => {
      const label = text(option.label);
      const description = text(asObject(option).description);
      const preview = text(asObject(option).preview);
      return label ? [{ label, description, preview, recommended: /\(recommended\)$/i.test(label) || undefined }] : [];
    }),
  }));
  const [first] = all;
  if (!first) return undefined;
  const more = all.length > 1 ? ` (and ${all.length - 1} more)` : "";
  return { kind: "question", title: oneLine(first.text, 160) + more, questions: all };
}

const lastLineOf = (words: string | undefined) => words?.trim().split("\n").at(-1)?.replaceAll("**", "") ?? "";

export const endsInQuestion = (words: string | undefined) => lastLineOf(words).endsWith("?");

/** A turn that has ended, as a free-text question. `why` says why a person is asked, where that is not plain. */
export function whatNext(lastWords: string | undefined, why?: string): Prompt {
  const lastLine = lastLineOf(lastWords);
  const asked = lastLine.endsWith("?") ? oneLine(lastLine.slice(lastLine.lastIndexOf(". ") + 1), 160) : undefined;
  const title = why ? `${why} What should it do?` : (asked ?? "The agent has ended its turn. What next?");
  return { kind: "question", title, context: lastWords && clip(maskSecrets(lastWords), 20_000) };
}
