import { between } from "../values";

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
