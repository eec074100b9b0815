import { stripVTControlCharacters } from "node:util";
import { maskSecrets } from "@/lib/protocol/secrets";
import { clip, head } from "@/lib/protocol/text";
import { between } from "./values";

const TITLE_CHARS = 100;

/** The marks between which benchmark harnesses put the task, inside pages of standing instructions. */
const MARKS = [
  ["<pr_description>", "</pr_description>"],
  ["<issue_description>", "</issue_description>"],
  ["\nISSUE:\n", "\nINSTRUCTIONS:"],
  ["\nTask Description:\n", "\nCurrent terminal state:"],
  ["- NEW TASK DESCRIPTION ---------------------", "--------------------- END OF NEW TASK"],
  ["Please solve this issue:", "\nYou can execute bash commands"],
] as const;

/** The task that a first prompt sets. */
export function taskIn(prompt: string): string {
  const task = MARKS.map(([open, close]) => between(prompt, open, close)?.trim()).find(Boolean) ?? prompt.trim();
  return task.replace(/^Consider the following PR description:\s*/, "");
}

export function titleOf(task: string): string {
  // The server would not recognise a secret that the title had cut in half.
  const lines = maskSecrets(stripVTControlCharacters(head(task, 2000))).split("\n");
  const line = lines.find((one) => one.trim() !== "" && !/^(?:<[^<>]*>|\[image\])$/.test(one.trim())) ?? lines[0] ?? "";
  return clip(line.replace(/^#+ /, "").replace(/\s+/g, " ").trim(), TITLE_CHARS);
}
