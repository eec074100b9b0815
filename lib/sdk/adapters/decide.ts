import type { AgentRequest, Answer, Ask, Run } from "../index";
import type { Pause, Reply } from "./pause";

export interface DecideOptions {
  signal: AbortSignal;
  expiresInSeconds?: number;
  approvers?: string[];
  onPending?: (request: AgentRequest) => void;
}

export type Decided = { kind: "resume"; values: unknown[] } | { kind: "unanswered"; answer: Answer };

const MAY_HAVE_RUN =
  "**This was approved before**, and the agent is back at the same point. If it was restarted, the action may already have run.";

/**
 * A restarted process finds the request that it left. One that has its receipt is used up, though: its action may have
 * run just before a crash, so only a new decision can allow it again.
 */
async function askOnce(
  run: Run,
  first: Ask,
  { signal, onPending }: DecideOptions,
): Promise<{ ask: Ask; answer: Answer }> {
  let ask = first;
  for (let occurrence = 2; ; occurrence++) {
    const filed = await run.request(ask, { signal });
    if (!filed) return { ask, answer: { outcome: signal.aborted ? "withdrawn" : "expired", request: null } };
    if (!filed.deliveredAt && filed.status !== "withdrawn") {
      return { ask, answer: await run.ask(ask, { signal, onPending, receipt: false }) };
    }
    const used = filed.decision?.outcome === "approved" && filed.applied;
    const context = used ? `${MAY_HAVE_RUN}\n\n${first.context ?? ""}`.trim() : ask.context;
    ask = { ...first, key: `${first.key}-${occurrence}`, context };
  }
}

/** Files every pause at once, and gives the values that resume them, in the same order. */
export async function decide(run: Run, pauses: Pause[], options: DecideOptions): Promise<Decided> {
  const { signal, expiresInSeconds, approvers } = options;
  const results = await Promise.all(
    pauses.map(async (pause) => {
      const { ask, answer } = await askOnce(run, { expiresInSeconds, approvers, ...pause.ask }, options);
      const reply: Reply | null = answer.outcome === "withdrawn" ? null : pause.replyTo(answer);
      return { ask, answer, reply };
    }),
  );

  const blocked = results.find(({ reply }) => !reply);
  for (const { answer, reply } of results) {
    if (!answer.request) continue;
    const declined = blocked ? "The agent could not be resumed, and stays paused." : reply?.declined;
    run.receipt(answer.request.id, { applied: !declined, note: declined ?? reply?.note });
  }
  if (blocked) return { kind: "unanswered", answer: blocked.answer };

  // Filing it again sends the receipts first. The server must have them before the action runs, as this disk may be lost.
  const approved = results.find(({ answer }) => answer.outcome === "approved");
  if (approved) await run.request(approved.ask, { signal });
  return { kind: "resume", values: results.map(({ reply }) => reply?.value) };
}
