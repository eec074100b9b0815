import { existsSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import type { HookEventOf, PendingWork, Prompt, Reaction } from "@/lib/harnesses/shared/hooks/adapter";
import { type KeepGoing, keepGoing, type Question } from "@/lib/harnesses/shared/hooks/keep-going";
import { whatNext } from "@/lib/harnesses/shared/hooks/prompts";
import type { Standing } from "@/lib/protocol/hosts";
import { titleOf } from "@/lib/text/title";
import { passOnFailures, startChecks, waitForChecks } from "./checks";
import { deliverSteers, haltIfStopped, holdWhilePaused, sync, takeSteers } from "./directives";
import { reportEndedTasks } from "./ended-tasks";
import { type Hook, isUnattended, ownsItsWork } from "./hook";
import { isScheduled, leaveToBackground, workThatWakes } from "./pending-work";
import { reportTyping } from "./presence";
import { askWhatNext, type Reply } from "./reply";
import { awayTurnedOff } from "./requests";
import { accepted, holdForReview, mustHoldForReview, needsReview } from "./review";
import { openSession } from "./session";
import { enterWorktree, snapshotAtTurnEnd } from "./snapshots";
import * as on from "./state/machine";
import { CHECKS, CONTROL } from "./state/machine";
import { readTranscript } from "./transcript";

export async function startTurn(hook: Hook, event: HookEventOf<"prompt">): Promise<Reaction | null> {
  const { text, ended, maybeScheduled } = event;
  const typed = event.typed && !(maybeScheduled && isScheduled(hook, text));
  const { state, harness, context } = hook;
  const injected = state.files.get("injected");
  state.apply(on.promptSeen);
  const fromPerson = typed && !(injected && text.includes(injected.slice(0, 40)));
  if (!fromPerson && state.is(CONTROL.stopped)) return haltIfStopped(hook);
  openSession(hook);
  readTranscript(hook);
  if (fromPerson) {
    const title = context.agent?.title ?? titleOf(text);
    state.apply(on.resumePrompted);
    state.apply(on.personPrompted, { text, title });
  } else state.apply(on.harnessPrompted);
  reportEndedTasks(hook, ended);
  await enterWorktree(hook);
  const atTerminal = fromPerson && !harness.headless && !context.agent;
  const [steers] = await Promise.all([sync(hook), atTerminal && reportTyping(hook)]);
  const steer = state.is(CONTROL.stopped) ? undefined : deliverSteers(hook, steers);
  return haltIfStopped(hook) ?? (steer ? { kind: "inform", text: steer } : null);
}

/** How the agent can call the CLI, which in a checkout is not on its PATH. */
function cliCommand(): string {
  if ((process.env.PATH ?? "").split(delimiter).some((folder) => existsSync(join(folder, "loopwatch"))))
    return "loopwatch";
  return `node ${JSON.stringify(join(dirname(process.argv[1] ?? ""), "..", "bin", "loopwatch.cjs"))}`;
}

function letTurnEnd({ adapter, state }: Hook, ending: { ask?: Prompt; review?: boolean } = {}): null {
  state.apply(on.turnEnded, { ...ending, canWake: adapter.wake !== "never" });
  return null;
}

async function continueTurn(hook: Hook, next: Reply | { kind: "send_back"; text: string }): Promise<Reaction | null> {
  const { client, state } = hook;
  if (await holdWhilePaused(hook)) {
    for (const of of next.kind === "reply" ? next.ids : [])
      client.report({ type: "receipt", of, applied: false, note: "The run was stopped or stayed paused." });
    return haltIfStopped(hook) ?? letTurnEnd(hook);
  }
  if (next.kind === "reply") state.apply(on.replyDelivered, next);
  // Not a user's message, which would count as a fresh start and hide that the agent is going in circles.
  else client.report({ type: "run.sent_back", text: next.text });
  state.apply(on.turnContinued, next);
  return { kind: "continue", text: next.text };
}

/** Past its cap the harness drops the hook's text, though the receipt would say that it was delivered. */
const canContinue = ({ adapter, state }: Hook) =>
  (state.files.get("continuations") ?? 0) < (adapter.mostContinuations ?? Number.POSITIVE_INFINITY);

/** What Loopwatch itself says to an agent that nobody is watching: failing checks come before Keep going. */
function nextStep(hook: Hook, status: Standing | null): KeepGoing | null {
  const { state } = hook;
  const forChecks = isUnattended(hook) || status?.away ? passOnFailures(hook, canContinue(hook)) : null;
  if (forChecks || !status?.keepGoing || !isUnattended(hook) || state.files.get("reason")) return forChecks;
  const next = keepGoing(status, state.files.get("sentBackAt"), cliCommand());
  if (next.kind === "ask") return next;
  if (!canContinue(hook)) return null;
  state.apply(on.sendBackChosen, { toolCalls: status.run?.toolCalls ?? 0 });
  return next;
}

/** Leaves the turn to a person: as a `question`, as work to review, or else while away as "What next?". */
async function leaveToPerson(
  hook: Hook,
  status: Standing | null,
  { question, work }: { question?: Question; work?: PendingWork },
): Promise<Reaction | null> {
  const { state, harness } = hook;
  const away = !harness.headless && status?.away;
  const review = Boolean(away || isUnattended(hook)) && needsReview(hook, status);
  if (question || (away && !review)) {
    const context = [state.files.get("words"), question?.details].filter(Boolean).join("\n\n");
    const ask = whatNext(context || undefined, question?.why);
    // The listener asks instead, since it holds up neither the terminal nor the agent's background work.
    if (work || !canContinue(hook) || !(away || harness.headless)) return letTurnEnd(hook, { ask, review });
    const others = [...(away ? [awayTurnedOff(hook)] : []), ...(review ? [accepted(hook)] : [])];
    const answer = await askWhatNext(hook, ask, others);
    if (answer) return continueTurn(hook, answer);
    if (state.is(CONTROL.stopped)) return haltIfStopped(hook);
  }
  if (!review || !mustHoldForReview(hook) || !canContinue(hook)) return letTurnEnd(hook, { review });
  const reply = await holdForReview(hook);
  if (reply) return continueTurn(hook, reply);
  // A terminal's run is idle already, and a person there may have begun another turn.
  return haltIfStopped(hook) ?? (harness.headless ? letTurnEnd(hook, { review }) : null);
}

/** Continues the turn with a steer, failing checks, Keep going's message or a person's answer, in that order, or lets it end. */
async function concludeTurn(
  hook: Hook,
  { work, isChecked }: { work?: PendingWork; isChecked?: true },
): Promise<Reaction | null> {
  const { client, state, harness } = hook;
  const steers = await sync(hook);
  if (state.is(CONTROL.stopped)) return haltIfStopped(hook);
  // Asked first: on a slow link a large snapshot uses up the time that the server is given.
  const reply = await client.hostStatus();
  const status = reply.kind === "ok" ? reply.body : null;
  if (!isChecked) await snapshotAtTurnEnd(hook, status);
  const steer = canContinue(hook) && (harness.headless || !state.is(CONTROL.paused)) ? takeSteers(hook, steers) : null;
  if (steer) return continueTurn(hook, { kind: "reply", ...steer });

  const idle = status?.run?.idle;
  if (idle && idle.reason !== "unexplained" && !idle.background)
    state.apply(on.reasonStated, { reason: idle.reason, message: idle.message ?? undefined });
  const unattended = isUnattended(hook) || status?.away === true;
  const hasTasks = Boolean(work?.tasks.length);
  const needsChecks = !isChecked && ownsItsWork(hook) && state.is(CHECKS.due);
  // An agent at a terminal that has said why it stops is done, whatever it leaves running, such as a dev server.
  if (work && (harness.headless || !state.files.get("reason"))) {
    if (needsChecks && !(unattended && hasTasks)) startChecks(hook, false);
    return leaveToBackground(hook, work, { away: unattended && !harness.headless });
  }
  if (needsChecks) {
    // What the agent left running may write files too, which must not pass for the checks' output.
    const checker = startChecks(hook, unattended && !hasTasks);
    if (unattended) {
      await waitForChecks(hook, checker);
      // A steer or a stop may have come meanwhile, or a person back to the desk.
      return hook.killed.aborted ? letTurnEnd(hook) : concludeTurn(hook, { work, isChecked: true });
    }
  }
  const next = nextStep(hook, status);
  // Without its count on disk, an agent that does nothing more would be sent back for ever.
  if (next?.kind === "send_back" && state.files.isSaved) return continueTurn(hook, next);
  return leaveToPerson(hook, status, { question: next?.kind === "ask" ? next : undefined, work });
}

export async function endTurn(hook: Hook, event: HookEventOf<"turn_end">): Promise<Reaction | null> {
  const { client, state } = hook;
  readTranscript(hook);
  state.apply(on.agentSpoke, { text: event.lastWords });
  state.apply(on.allCallsClosed, { reason: "The turn has ended." });
  client.report({ type: "heartbeat" });
  return concludeTurn(hook, { work: workThatWakes(hook, event.pending) });
}
