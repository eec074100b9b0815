// Commands that a screen offers to copy. Their words come from an agent's machine, so each is quoted for the shell.

import { findConnectable } from "@/lib/harnesses/list";
import type { Run } from "../protocol/runs";

function quoted(word: string): string {
  if (/^[\w@%+:,./-]+$/.test(word)) return word;
  return /^[\w@%+=:,./ -]+$/.test(word) ? `"${word}"` : `'${word.replaceAll("'", `'\\''`)}'`;
}

export const addCheckCommand = ({ name, command }: NonNullable<Run["suggestedCheck"]>) =>
  `loopwatch checks add ${quoted(name)}=${quoted(command)}`;

export const hasExited = ({ state, idle }: Pick<Run, "state" | "idle">) =>
  state === "finished" || idle?.exited === true;

/** Null unless the run's harness can continue it once it has exited. */
export function resumeCommand({ harness, key }: Pick<Run, "harness" | "key">): string | null {
  if (!findConnectable(harness)?.resumes) return null;
  return `loopwatch resume ${key.startsWith("-") ? "-- " : ""}${quoted(key)}`;
}
