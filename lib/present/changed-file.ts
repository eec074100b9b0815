import type { FileChange } from "@/lib/protocol/changes";

/** A file as a snapshot lists it, or as the changes give it. */
export type ListedFile = Pick<FileChange, "path"> & Partial<Omit<FileChange, "path" | "patch">>;

const LOCK_FILE =
  /(?:\.lockb?|-lock\.(?:json|ya?ml)|\.lockfile|(?:^|\/)(?:go\.sum|npm-shrinkwrap\.json|Package\.resolved))$/;
const BUILT_FILE = /(?:\.min\.(?:[cm]?js|css)|\.(?:[cm]?js|css)\.map|\.snap|\.pb\.go|_pb2\.pyi?|[._]generated\.\w+)$/;
const BUILT_FOLDER = /(?:^|\/)(?:dist|node_modules|generated|__generated__|__snapshots__)\//;

export const isGenerated = ({ path, generated }: ListedFile) =>
  generated === true || LOCK_FILE.test(path) || BUILT_FILE.test(path) || BUILT_FOLDER.test(path);

export const OMITTED: Record<NonNullable<FileChange["omitted"]>, { label: string; sentence: string }> = {
  binary: { label: "binary", sentence: "A binary file, so there are no lines to show." },
  sensitive: {
    label: "may hold secrets",
    sentence: "It may hold secrets, so its content stayed on the agent's machine.",
  },
  too_large: { label: "too large", sentence: "Its diff was too large to send. Read it on the agent's machine." },
  diffs_off: { label: "name only", sentence: "The agent's machine sends names only (`LOOPWATCH_DIFFS=0`)." },
  not_sent: { label: "name only", sentence: "No diff of this file was sent." },
  unavailable: { label: "diff missing", sentence: "Its diff has not arrived, or is no longer stored." },
};

const STATUS_WORDS: Record<string, string> = { added: "new", deleted: "deleted", renamed: "renamed" };

/** The few words beside a file's name. An ordinary edit has none. */
export function fileLabels(file: ListedFile): string[] {
  const undone = file.inexact ? "no longer listed" : "change undone";
  const status = file.reverted ? undone : STATUS_WORDS[file.status ?? ""];
  const kind = file.omitted ? OMITTED[file.omitted].label : isGenerated(file) && "generated";
  return [status, kind].filter((label) => typeof label === "string");
}

const MODES: Record<string, string> = {
  "100644": "an ordinary file",
  "100755": "an executable file",
  "120000": "a symbolic link",
  "160000": "a submodule",
};

export function modeSentence({ oldMode, newMode }: { oldMode?: string; newMode?: string }): string | null {
  if (!newMode || newMode === (oldMode ?? "100644")) return null;
  const nameOf = (mode: string) => MODES[mode] ?? `of mode ${mode}`;
  return oldMode ? `It was ${nameOf(oldMode)}, and is now ${nameOf(newMode)}.` : `It is ${nameOf(newMode)}.`;
}

/** The id of a file's diff on the page, and so the fragment of a link to it. */
export const fileAnchor = (path: string) => `file-${encodeURIComponent(path.toWellFormed())}`;
