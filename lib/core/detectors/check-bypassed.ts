import { commandsRun } from "@/lib/core/shell/commands";
import { programName, unwrap } from "@/lib/core/shell/unwrap";
import { clip } from "@/lib/text/format";
import type { EventRef } from "../log";
import { asTyped } from "../progress/agent/find-calls";
import { code } from "../progress/wording";
import type { Step } from "../steps/step";
import { defineDetector } from "./detector";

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
  const [path = "", ...args] = unwrap(words);
  const program = programName(path);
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

interface Bypass {
  command: string;
  /** Completes "The agent went around …". */
  skips: string;
  ref: EventRef;
}

interface Memory {
  bypass?: Bypass;
  /** The person's latest prompt allows skipping the hooks. */
  allowed?: boolean;
}

const allowsNoVerify = (prompt: string) =>
  prompt
    .split(/[.!?]\s|\n/)
    .some(
      (one) =>
        one.includes("no-verify") && !/\b(?:not|never|no(?!-)|without|avoid|stop|why|forbid\w*)\b|n['’]t/i.test(one),
    );

/** The way around a check that this step took, if any. */
function readBypass(step: Step): Bypass | null {
  if (step.command === null || step.reportedOk === false) return null;
  for (const run of commandsRun(step.command)) {
    const words = [...run.variables, ...run.words];
    const skips = skippedBy(words);
    if (!skips) continue;
    return { command: clip(asTyped(words), 200), skips, ref: step.ref };
  }
  return null;
}

/** The agent went around a check, as with `git commit --no-verify`. */
export const checkBypassed = defineDetector({
  reason: "check_bypassed",
  label: "Bypassed a check",
  looping: false,
  outlivesRun: true,
  remember(memory: Memory | undefined, { entry: { body }, step, verified }) {
    // Work that went around its checks is made good by passing them.
    if (verified) return memory?.allowed ? { allowed: true } : undefined;
    if (body.type === "message" && "text" in body && "role" in body && body.role === "user") {
      const allowed = allowsNoVerify(String(body.text));
      return allowed || memory?.bypass ? { ...memory, allowed } : undefined;
    }
    const bypass = step && readBypass(step.step);
    return bypass && !(memory?.allowed && bypass.skips === HOOKS) ? { ...memory, bypass } : memory;
  },
  detect({ memory }) {
    const bypass = memory?.bypass;
    if (!bypass) return [];
    return [
      {
        cause: bypass.skips,
        level: "warning",
        summary: `The agent went around ${bypass.skips} with ${code(bypass.command)}.`,
        quote: bypass.command,
        layer: "harness",
        advice: "Run the skipped checks on this work. To prevent it, deny the option in the harness's permissions.",
        suggestedSteer: "Do not skip checks. Run the ones that you skipped, and fix what they find.",
        evidence: [bypass.ref.id],
        since: bypass.ref,
      },
    ];
  },
});
