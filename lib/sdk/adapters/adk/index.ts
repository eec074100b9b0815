import { LoopwatchError, type Run } from "../../index";
import { type AdapterOptions, type Ending, supervise } from "../supervise";
import { agentToolsOf } from "./agent-tools";
import { type AdkEvent, type Content, CREDENTIAL, callsIn, type Part, responsesIn } from "./event";
import { pausesFor, waitingCalls } from "./pauses";
import { EventReporter } from "./report";

export type { AdapterOptions, AdkEvent, Ending };

export interface AgentParams {
  userId: string;
  sessionId: string;
  newMessage: Content;
  abortSignal?: AbortSignal;
}

type SessionKey = { appName: string; userId: string; sessionId: string };

/** An ADK `Runner`. */
export interface AgentRunner<Params, Event> {
  appName: string;
  agent: object;
  sessionService: {
    getSession(key: SessionKey): Promise<{ events: AdkEvent[] } | undefined>;
    createSession(key: SessionKey): Promise<unknown>;
  };
  runAsync(params: Params): AsyncIterable<Event>;
}

export interface AgentOptions<Event> extends AdapterOptions<Event[]> {
  /** Gets each of ADK's events as it comes, partial ones too. */
  onEvent?: (event: Event) => void;
}

/**
 * Runs one turn to its end in place of `runner.runAsync`: it reports the run, turns each confirmation into a request, and
 * resumes with the decisions. A session that already waits for one goes on from there, and `newMessage` is not used.
 */
export function runAgent<Params extends AgentParams, Event extends AdkEvent>(
  run: Run,
  runner: AgentRunner<Params, Event>,
  params: NoInfer<Params>,
  options: AgentOptions<Event> = {},
): Promise<Ending<Event[]>> {
  const { agent, appName, sessionService } = runner;
  const key = { appName, userId: params.userId, sessionId: params.sessionId };
  const hasSubAgents = "subAgents" in agent && Array.isArray(agent.subAgents) && agent.subAgents.length > 0;

  async function waiting() {
    const session = await sessionService.getSession(key);
    if (!session) await sessionService.createSession(key);
    const events = session?.events ?? [];
    const calls = waitingCalls(events);
    const turn = events.filter(({ author }) => author === "user").length;
    return { calls, pauses: pausesFor(calls, key.sessionId, turn) };
  }

  const agentTools = agentToolsOf(agent);
  const known = new Set<string>();
  /** What agents that were called as tools have done since this was last asked. */
  async function nestedEvents(): Promise<AdkEvent[]> {
    const sessions = await Promise.all(agentTools.map((name) => sessionService.getSession({ ...key, appName: name })));
    const fresh = sessions.flatMap((session) => session?.events ?? []).filter(({ id }) => !known.has(id));
    for (const { id } of fresh) known.add(id);
    return fresh;
  }

  return supervise(run, { ...options, signal: params.abortSignal }, async ({ signal, beforeStep, decide }) => {
    run.start({ harness: "google-adk" });
    const reporter = new EventReporter(run, hasSubAgents);
    const output: Event[] = [];

    // Marks the nested events of earlier turns as known, since their usage has been reported.
    await nestedEvents();
    let { pauses, calls } = await waiting();
    do {
      const decided = pauses.length > 0 ? await decide(pauses) : null;
      if (decided?.kind === "unanswered") return decided;
      reporter.answered();
      const newMessage = decided ? { role: "user", parts: decided.values as Part[] } : params.newMessage;
      // The caller's change of state belongs to their message, not to each resume.
      const once = decided ? { stateDelta: undefined } : {};
      await beforeStep();
      for await (const event of runner.runAsync({ ...params, ...once, newMessage, abortSignal: signal })) {
        options.onEvent?.(event);
        if (event.partial) continue;
        // ADK takes its next step only when asked for its next event. A tool has not started until then.
        const startsTools = callsIn(event).length > 0;
        if (startsTools) await beforeStep();
        reporter.report(event);
        if (responsesIn(event).some(({ name = "" }) => agentTools.includes(name))) {
          for (const nested of await nestedEvents()) reporter.usage(nested);
        }
        output.push(event);
        if (!startsTools) await beforeStep();
      }
      ({ pauses, calls } = await waiting());
    } while (pauses.length > 0);

    // ADK ends a turn without throwing in both cases.
    const { errorCode, errorMessage } = output.at(-1) ?? {};
    if (errorCode) throw new LoopwatchError("model_error", `The model failed: ${errorMessage ?? errorCode}`);
    if (calls.some(({ name }) => name === CREDENTIAL)) {
      throw new LoopwatchError(
        "needs_credential",
        "A tool needs a credential, which a request must not carry. Supply it through ADK.",
      );
    }
    reporter.close();
    return { kind: "finished", output };
  });
}
