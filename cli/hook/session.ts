import { keptOptions } from "@/lib/harnesses/shared/resume";
import { currentCiJob } from "@/lib/sdk/ci";
import { workplace } from "../machine/workplace";
import { startKeepingAwake } from "./awake/start";
import { type Hook, isUnattended, ownsItsWork, stateOf, waitsForReview } from "./hook";
import { exactArguments, isAlive } from "./processes";
import { pruneOldRuns } from "./state/file-store";
import { processFiles } from "./state/files";
import * as on from "./state/machine";
import { variableDigests } from "./variable-digests";

function saveConversation({ adapter, harness: { pid, headless, folder }, state }: Hook): void {
  const options = keptOptions(exactArguments(pid), adapter.resume?.kept ?? {});
  state.apply(on.conversationSaved, { harness: adapter.name, folder: folder ?? process.cwd(), headless, options });
}

/** Reports the run's start, once for each process that opens the conversation. */
export function openSession(hook: Hook): void {
  const { adapter, context, client, state, harness } = hook;
  if (ownsItsWork(hook)) startKeepingAwake(client.run, client.connection);
  if (!state.apply(on.sessionOpened, harness)) return;
  if (context.agent) stateOf(context.session, hook).apply(on.subagentStarted, { key: client.run });
  else {
    processFiles(harness.pid).set("run", client.run);
    processFiles(harness.pid).set("variables", variableDigests());
    saveConversation(hook);
  }
  const { LOOPWATCH_PARENT, LOOPWATCH_RUN } = process.env;
  client.report({
    type: "run.started",
    harness: adapter.name,
    model: context.model,
    title: context.agent?.title,
    parent: context.agent ? context.session : LOOPWATCH_PARENT || LOOPWATCH_RUN || undefined,
    unattended: isUnattended(hook),
    review: waitsForReview(hook) || undefined,
    ci: currentCiJob(),
    ...workplace(),
  });
  pruneOldRuns();
}

/** No hook is called for a subagent that ends with its parent, and its run would go silent. */
export function endSubagents(hook: Hook, summary: string): void {
  for (const run of hook.state.files.all("child")) stateOf(run, hook).apply(on.parentEnded, { summary });
}

export function finishIfHarnessDied(hook: Hook): void {
  const { state, harness } = hook;
  if (isAlive(harness.pid) || state.files.get("harness")?.pid !== harness.pid) return;
  endSubagents(hook, "The agent's process ended.");
  state.apply(on.harnessDied);
}
