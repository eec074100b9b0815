import { splitShell } from "@/lib/diagnosis/steps/split-shell";
import type { EventOf, IdleReason } from "@/lib/protocol/events";
import { head } from "@/lib/protocol/text";
import { oneLine } from "./prompts";

export type Effect = Omit<EventOf<"effect">, "run" | "type">;
export type StatedReason = { reason: IdleReason; message?: string };

/** Each program of a command line with its arguments, without variables or a launcher in front. */
function programsIn(command: string): string[][] {
  return splitShell(head(command, 20_000)).map(({ words }) => {
    const start = words.findIndex((word) => !/^(?:\w+=|(?:sudo|env|time|npx|node)$)/.test(word));
    const [program = "", ...args] = words.slice(Math.max(0, start));
    const name = program.slice(program.lastIndexOf("/") + 1);
    while (name === "git" && (args[0] === "-C" || args[0] === "-c")) args.splice(0, 2);
    return [name, ...args];
  });
}

const STATED: readonly IdleReason[] = ["no_work", "needs_person", "resource_down", "rate_limited"];

/** Read from the command itself, because a sandbox may keep `loopwatch idle` from reaching the server. */
export function statedReason(command: string): StatedReason | undefined {
  const call = programsIn(command).findLast(
    ([name, verb]) => /^loopwatch(\.cjs)?$/.test(name ?? "") && verb === "idle",
  );
  const reason = STATED.find((one) => one === call?.[2]);
  return reason && { reason, message: call?.slice(3).join(" ") || undefined };
}

const CHANGES_THE_WORLD = [
  /^gh (?:pr (?:merge|close)|issue (?:create|close)|release (?:create|delete)|repo (?:create|delete))\b/,
  /^(?:npm|pnpm|yarn|cargo|poetry|uv) publish\b/,
  /^(?:twine upload|docker push|gem push)\b/,
  /^(?:(?:terraform|tofu) (?:apply|destroy)|kubectl (?:apply|delete)|helm (?:install|upgrade|uninstall))\b/,
  /^(?:fly|flyctl|vercel|netlify|wrangler|firebase) deploy\b/,
];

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
  const lines = programsIn(command).map((words) => words.join(" "));
  const real = lines.filter((line) => !/ (?:--dry-run|--help|-h)\b|^git push.* -n\b/.test(line));
  const ran = (pattern: RegExp) => real.filter((line) => pattern.test(line));
  const succeeded = ok === true && (lines.length === 1 || !/[|;]/.test(command));
  const plainly = (all: string[]) => (succeeded ? all.map((line) => ({ summary: `Ran “${oneLine(line)}”` })) : []);
  const shown = (pattern: RegExp, found: Effect[], nothing: RegExp) => {
    if (ran(pattern).length === 0 || found.length > 0) return ran(pattern).length > 0 ? found : [];
    return nothing.test(output) ? [] : plainly(ran(pattern));
  };
  const url = /https:\/\/[\w./-]{1,300}\/pull\/\d+/.exec(output)?.[0];
  const opened =
    url && !output.includes("already exists")
      ? [{ summary: "Opened a pull request", url, undo: `gh pr close ${url}` }]
      : [];
  return [
    ...shown(/^git (?:commit|revert|cherry-pick)\b/, commitsIn(output), /nothing to commit/),
    ...shown(/^git push\b/, pushesIn(output), /Everything up-to-date/),
    ...shown(/^gh pr create\b/, opened, /already exists/),
    ...plainly(CHANGES_THE_WORLD.flatMap(ran)),
  ];
}
