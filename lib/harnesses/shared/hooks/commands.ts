import { commandsRun } from "@/lib/core/shell/commands";
import { programName, unwrap } from "@/lib/core/shell/unwrap";
import type { EventOf, IdleReason } from "@/lib/protocol/events";
import { oneLine } from "./prompts";

export type Effect = Omit<EventOf<"effect">, "run" | "type">;
export type StatedReason = { reason: IdleReason; message?: string };

/** The program's name and its arguments, past wrappers, `node` and git's own options. */
function programAndArguments(words: string[]): string[] {
  const unwrapped = unwrap(words);
  const [path = "", ...args] = unwrapped[0] === "node" ? unwrapped.slice(1) : unwrapped;
  const name = programName(path);
  let start = 0;
  while (name === "git" && (args[start] === "-C" || args[start] === "-c")) start += 2;
  return [name, ...args.slice(start)];
}

/** Asked before a line is parsed, because the hook then has to load the parser, and most lines need none. */
const mentions = (line: string, command: string) => command.split(" ").every((word) => line.includes(word));

const STATED: readonly IdleReason[] = ["no_work", "needs_person", "resource_down", "rate_limited"];

/** Read from the command itself, because a sandbox may keep `loopwatch idle` from reaching the server. */
export function statedReason(command: string): StatedReason | undefined {
  if (!mentions(command, "loopwatch idle")) return undefined;
  const call = commandsRun(command)
    .map(({ words }) => programAndArguments(words))
    .findLast(([name, verb]) => /^loopwatch(\.cjs)?$/.test(name ?? "") && verb === "idle");
  const reason = STATED.find((one) => one === call?.[2]);
  return reason && { reason, message: call?.slice(3).join(" ") || undefined };
}

const COMMITS = ["git commit", "git revert", "git cherry-pick"];
const PUSH = "git push";
const OPEN_PULL_REQUEST = "gh pr create";
const OTHER_EFFECTS = [
  ...["pr merge", "pr close", "issue create", "issue close"].map((verb) => `gh ${verb}`),
  ...["release create", "release delete", "repo create", "repo delete"].map((verb) => `gh ${verb}`),
  ...["npm", "pnpm", "yarn", "cargo", "poetry", "uv"].map((program) => `${program} publish`),
  ...["twine upload", "docker push", "gem push"],
  ...["terraform apply", "terraform destroy", "tofu apply", "tofu destroy", "kubectl apply", "kubectl delete"],
  ...["helm install", "helm upgrade", "helm uninstall"],
  ...["fly", "flyctl", "vercel", "netlify", "wrangler", "firebase"].map((program) => `${program} deploy`),
];
const ALL_EFFECTS = [...COMMITS, PUSH, OPEN_PULL_REQUEST, ...OTHER_EFFECTS];

const startsWithWords = (line: string, words: string) =>
  line.startsWith(words) && !/\w/.test(line.charAt(words.length));

/** Judged by whole words, because a commit message may mention such an option. */
const isRehearsal = ([name, ...args]: string[]) =>
  args.some((arg) => /^(?:--dry-run|--help|-h)\b/.test(arg)) ||
  (name === "git" && args[0] === "push" && args.includes("-n"));

/** Commands that change neither a commit nor a branch. Any other before a push may change what it sends. */
const ONLY_READS = /^(?:cd|ls|pwd|echo|cat|true|git (?:status|log|diff|show|add|rev-parse))(?: |$)/;

export interface PushCommand {
  /** From `git` on. */
  words: string[];
  /** Where each `cd` before it goes. Null if only the shell could say. */
  folders: string[] | null;
  caveat?: string;
}

/** The first `git push` in a command line. */
export function pushIn(command: string): PushCommand | undefined {
  if (!mentions(command, PUSH)) return undefined;
  const commands = commandsRun(command).filter(({ words }) => words.length > 0);
  const programs = commands.map(({ words }) => programAndArguments(words));
  const isPush = (words: string[]) => startsWithWords(words.join(" "), PUSH) && !isRehearsal(words);
  const at = programs.findIndex(isPush);
  const push = commands[at];
  if (!push) return undefined;
  const before = programs.slice(0, at);
  const moves = before.filter(([name]) => /^(?:cd|pushd|popd)$/.test(name ?? "")).map(([, to = "-"]) => to);
  const isKnown = !moves.some((to) => /^[-~]|[$`*]/.test(to)) && !push.variables.some((one) => one.startsWith("GIT_"));
  const lines = before.map((words) => words.join(" "));
  const commitsFirst = lines.some((line) => COMMITS.some((words) => startsWithWords(line, words)));
  const caveats = [
    commitsFirst && "The same command commits first, and that commit is not shown.",
    !commitsFirst &&
      !lines.every((line) => ONLY_READS.test(line)) &&
      "What the command runs first may change what is pushed.",
    programs.slice(at + 1).some(isPush) && "The command pushes more than once, and only the first push is shown.",
  ];
  return {
    words: unwrap(push.words),
    folders: isKnown ? moves : null,
    caveat: caveats.filter(Boolean).join(" ") || undefined,
  };
}

function commitsIn(output: string): Effect[] {
  return [...output.matchAll(/^\[[^\]\n]{1,200} ([0-9a-f]{7,40})\] (.{1,200})/gm)].map(([, commit, subject]) => ({
    summary: `Committed “${subject}”`,
    commit,
    undo: `git revert ${commit}`,
  }));
}

function pushesIn(output: string): Effect[] {
  const refs =
    /^ [ +*] (?:([0-9a-f]{7,40})(\.{2,3})([0-9a-f]{7,40})|\[new (?:branch|tag)\]) +\S{1,200} -> (\S{1,200})/gm;
  return [...output.matchAll(refs)].map(([, before, dots, commit, ref]) => ({
    summary: `${dots === "..." ? "Force-pushed" : "Pushed"} ${ref}`,
    commit,
    undo: dots === ".." ? `git revert ${before}..${commit}` : before && `${ref} was at ${before}`,
  }));
}

/**
 * What a shell command changed outside the working tree. Git's own output is proof whatever the exit code; the rest
 * needs a success, and a command line that cannot have hidden a failure behind `|` or `;`.
 */
export function effectsOf(command: string, output: string, ok: boolean | undefined): Effect[] {
  if (!ALL_EFFECTS.some((effect) => mentions(command, effect))) return [];
  const commands = commandsRun(command);
  const programs = commands.map(({ words }) => programAndArguments(words));
  const lines = programs.map((words) => words.join(" "));
  const real = programs.filter((words) => !isRehearsal(words)).map((words) => words.join(" "));
  const ran = (wanted: string[]) => real.filter((line) => wanted.some((words) => startsWithWords(line, words)));
  // In `git commit -m "$(cat …)"` the exit code is git's. In `echo "$(git push)"` it is not.
  const outer = lines.filter((_, at) => !commands[at]?.substituted);
  const isAlone = outer.length === 1 && ran(ALL_EFFECTS).every((line) => line === outer[0]);
  const succeeded = ok === true && (isAlone || !/[|;]/.test(command));
  const plainly = (all: string[]) => (succeeded ? all.map((line) => ({ summary: `Ran “${oneLine(line)}”` })) : []);
  const shown = (wanted: string[], found: Effect[], nothing: RegExp) => {
    if (ran(wanted).length === 0 || found.length > 0) return ran(wanted).length > 0 ? found : [];
    return nothing.test(output) ? [] : plainly(ran(wanted));
  };
  const url = /https:\/\/[\w./-]{1,300}\/pull\/\d+/.exec(output)?.[0];
  const opened =
    url && !output.includes("already exists")
      ? [{ summary: "Opened a pull request", url, undo: `gh pr close ${url}` }]
      : [];
  return [
    ...shown(COMMITS, commitsIn(output), /nothing to commit/),
    ...shown([PUSH], pushesIn(output), /Everything up-to-date/),
    ...shown([OPEN_PULL_REQUEST], opened, /already exists/),
    ...plainly(ran(OTHER_EFFECTS)),
  ];
}
