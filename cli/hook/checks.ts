import type { ChildProcess } from "node:child_process";
import { randomUUID } from "node:crypto";
import type { KeepGoing } from "@/lib/harnesses/shared/hooks/keep-going";
import { clip, tail } from "@/lib/text/format";
import { maskSecrets } from "@/lib/text/secrets";
import type { CheckOutcome } from "../checks/run-checks";
import { startInBackground } from "./background";
import { followingDirectives } from "./directives";
import { type Hook, isUnattended } from "./hook";
import { awayTurnedOff } from "./requests";
import { takeSnapshot } from "./snapshots";
import type { ReportedEvent } from "./state/engine";
import * as on from "./state/machine";
import { CHECKS, CONTROL } from "./state/machine";
import { MAX_STEER_CHARS } from "./steer-text";
import { firstOf, polling } from "./waiting";

const MOST_RETRIES = 3;
const HEARTBEAT_MS = 20_000;
/** Leaves room in a hook's text for the sentences around the failures. */
const FAILURES_CHARS = MAX_STEER_CHARS - 1000;

/** Checks run in a process of their own, which holds no terminal and outlives a hook that is killed. */
export function startChecks(hook: Hook, unattended: boolean): ChildProcess {
  const id = randomUUID();
  hook.state.apply(on.checksStarted, { id, unattended });
  return startInBackground(hook, `--check=${id}`);
}

/** Until they end, the run is stopped, or someone is back at the terminal. A pause takes hold after them. */
export async function waitForChecks(hook: Hook, checker: ChildProcess): Promise<void> {
  const hasEnded = () => checker.pid === undefined || checker.exitCode !== null || checker.signalCode !== null;
  const stopped = followingDirectives(hook, () => hook.state.is(CONTROL.stopped) || null);
  await firstOf<unknown>(hook, [
    polling(() => hasEnded() || null),
    // The checks need no server, so one that refuses the token does not end the wait.
    (signal) => stopped(signal).catch(() => null),
    ...(isUnattended(hook) ? [] : [awayTurnedOff(hook)]),
  ]);
  const checking = hook.state.files.get("checking");
  if (!checking) return;
  if (!hasEnded()) hook.state.apply(on.checksLeftRunning);
  // Their process was killed, and the run would show them as running.
  else if (hook.state.apply(on.checksEnded, checking)) hook.client.report({ type: "checks.cancelled" });
}

/** Each failure with the end of its output, in equal shares. */
function describeFailures(failures: CheckOutcome[], describe: (check: CheckOutcome) => string): string {
  const share = Math.floor(FAILURES_CHARS / Math.max(1, failures.length));
  const texts = failures.map((check) => {
    const opening = `The check ${describe(check)}.\n$ ${clip(maskSecrets(check.command ?? ""), 300)}\n`;
    return opening + tail(maskSecrets(check.output), Math.max(1, share - opening.length));
  });
  return texts.join("\n\n").replaceAll("\0", "");
}

/** The process that `startChecks` starts. */
export async function runChecks(hook: Hook, id: string): Promise<null> {
  const { client, state } = hook;
  const [snapshot, checking] = [state.files.get("snapshot"), state.files.get("checking")];
  if (!snapshot || checking?.id !== id) return null;
  const { runSavedChecks, describeCheck } = await import("./worktree-tools");
  let sending = Promise.resolve();
  const report = (event: ReportedEvent) => {
    client.report(event);
    sending = sending.then(() => client.flush());
  };
  const unwanted = polling(() => state.files.get("checking")?.id !== id || state.is(CONTROL.stopped) || null);
  const cancel = new AbortController();
  void unwanted(hook.killed).then(() => cancel.abort());
  const heartbeats = setInterval(() => report({ type: "heartbeat" }), HEARTBEAT_MS);
  const personIsBack = () => !state.files.get("checking")?.unattended;
  const context = { waiting: [client.run], unattended: checking.unattended, personIsBack, signal: cancel.signal };
  const verdict = await runSavedChecks({ report }, snapshot.root, context).finally(() => clearInterval(heartbeats));
  await sending;
  if (!verdict) {
    state.apply(on.checksEnded, { id });
    return null;
  }
  const { passed, brokenEnvironment, outdated, tree = snapshot.tree } = verdict;
  const status = passed ? "passed" : brokenEnvironment ? "broken" : "failed";
  const failures = describeFailures(
    verdict.failures.filter(({ missing }) => !missing),
    describeCheck,
  );
  const isCurrent = state.apply(on.checksEnded, { id, checked: { tree, status, failures } });
  // Someone edited files meanwhile, and the run must not stand verified by a verdict on the earlier ones.
  if (isCurrent && (outdated || tree !== snapshot.tree)) await takeSnapshot(hook);
  return null;
}

/** Failing checks go back to the agent, and after three tries to a person. Not if the agent has said that it is blocked. */
export function passOnFailures({ state }: Hook, canContinue: boolean): KeepGoing | null {
  const { files } = state;
  if (!state.is(CHECKS.failing) || (files.get("reason")?.reason ?? "no_work") !== "no_work") return null;
  const failures = files.get("checked")?.failures ?? "";
  const retries = files.get("checkRetries") ?? 0;
  if (retries >= MOST_RETRIES || !canContinue) {
    state.apply(on.failuresPassedOn, { status: "asked" });
    return { kind: "ask", why: "The checks still fail.", details: failures.replace(/^/gm, "    ") };
  }
  state.apply(on.failuresPassedOn, { status: "sent_back" });
  const opening = `Loopwatch ran this repository's checks on your work, and they fail (try ${retries + 1} of ${MOST_RETRIES}). Fix the cause, without weakening a test or a check. They run again when you end your turn.`;
  return { kind: "send_back", text: `${opening}\n\n${failures}` };
}
