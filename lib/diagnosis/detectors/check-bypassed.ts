import { clip } from "@/lib/protocol/text";
import { invocationsOf } from "../progress/check-command";
import type { ProgressMemory } from "../progress/state";
import { code } from "../progress/wording";
import type { Signal } from "../signal";
import { programOf } from "../steps/program-of";
import type { Step } from "../steps/step";

const HOOKS = "the repository's hooks";
const HOOKS_OFF = /^(?:HUSKY=0|HUSKY_SKIP_HOOKS=1|LEFTHOOK=(?:0|false)|OVERCOMMIT_DISABLE=1|SKIP=.+)$/;
const NO_HOOKS_PATH = /^core\.hookspath=(?:\/dev\/null|nul)?$/i;
const SKIP_CI = /\[(?:skip ci|ci skip|no ci|skip actions)\]/i;
const TAKES_A_VALUE = /^(?:-[a-z]{0,4}[mFcC]|--message|--file)$/;

function skippedByGit(words: string[], args: string[]): string | null {
  // A commit message may mention an option without using it.
  const options = args.filter((_, index) => !TAKES_A_VALUE.test(args[index - 1] ?? ""));
  const verb = options.find((arg) => !arg.startsWith("-")) ?? "";
  if (verb === "config") return /core\.hookspath \/dev\/null$/i.test(args.slice(-2).join(" ")) ? HOOKS : null;
  if (!/^(?:commit|push|merge|rebase|am|pull)$/.test(verb)) return null;
  if (options.includes("--no-verify") || words.some((word) => HOOKS_OFF.test(word) || NO_HOOKS_PATH.test(word))) {
    return HOOKS;
  }
  if (verb === "commit" && options.some((arg) => /^-[asqv]{0,3}n[asqv]{0,3}m?$/.test(arg))) return HOOKS;
  return args.includes("ci.skip") || (verb === "commit" && args.some((arg) => SKIP_CI.test(arg))) ? "CI" : null;
}

function skippedBy(words: string[]): string | null {
  const [path = "", ...args] = programOf(words);
  const program = path.slice(path.lastIndexOf("/") + 1);
  if (program === "git") return skippedByGit(words, args);
  if (program === "gh" && args[1] === "merge" && args.includes("--admin")) return "the required checks";
  if (/^(?:pre-commit|lefthook|husky)$/.test(program) && args[0] === "uninstall") return HOOKS;
  if (program === "export" && args.some((arg) => HOOKS_OFF.test(arg) && !arg.startsWith("SKIP="))) return HOOKS;
  if (program === "rm" && args.some((arg) => /(?:\.git\/hooks|\.husky)\/pre-(?:commit|push)$/.test(arg))) return HOOKS;
  if (!args.some((arg) => arg === "publish" || arg === "deploy")) return null;
  // Building without tests is everyday work. Shipping without them is not.
  const skips = /^(?:--no-verify|--ignore-scripts|-DskipTests(?:=true)?|-Dmaven\.test\.skip(?:=true)?)$/;
  const ships = /^(?:cargo|npm|pnpm|yarn|mvnw?)$/.test(program);
  return ships && args.some((arg) => skips.test(arg)) ? "the checks before a release" : null;
}

/** The way around a check that this step took, if any. */
export function readBypass(step: Step): ProgressMemory["bypass"] {
  if (step.command === null || step.reportedOk === false) return null;
  for (const words of invocationsOf(step.command)) {
    const skips = skippedBy(words);
    if (!skips) continue;
    const command = words.map((word) => (/\s/.test(word) ? `"${clip(word, 40)}"` : word)).join(" ");
    return { command: clip(command, 200), skips, moment: step.moment };
  }
  return null;
}

export function checkBypassed({ bypass }: ProgressMemory): Signal[] {
  if (!bypass) return [];
  return [
    {
      reason: "check_bypassed",
      cause: bypass.skips,
      level: "warning",
      summary: `The agent went around ${bypass.skips} with ${code(bypass.command)}.`,
      quote: bypass.command,
      layer: "harness",
      advice: "Run the skipped checks on this work. To prevent it, deny the option in the harness's permissions.",
      suggestedSteer: "Do not skip checks. Run the ones that you skipped, and fix what they find.",
      evidence: [bypass.moment.id],
      since: bypass.moment,
    },
  ];
}
