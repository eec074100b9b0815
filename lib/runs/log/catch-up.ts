import { and, desc, eq, gt } from "drizzle-orm";
import { toJson } from "@/db/schema/base";
import { checkpoints, findings, runWords, timeSpans, verdicts } from "@/db/schema/runs";
import type { Tx } from "@/db/transact";
import type { FindingRecord } from "@/lib/diagnosis/findings";
import { fold } from "@/lib/diagnosis/fold";
import { byPlace, type LogEntry, type LogPlace } from "@/lib/diagnosis/log";
import { FOLD_VERSION, newRunState, type RunState } from "@/lib/diagnosis/state";
import type { TimeSpan } from "@/lib/diagnosis/time";
import { searchableText } from "@/lib/diagnosis/words";
import type { Verdict } from "@/lib/protocol/runs";
import { eachInTurns } from "@/lib/server/in-turns";
import type { Advance } from "./append";
import { comparePlace, readEntries } from "./entries";
import type { LockedRun } from "./lock";

/** The most that one transaction refolds, so that a long refold never holds the run, or the embedded database. */
const REFOLD_SLICE = 250;

/** Late events are mostly a little late, so checkpoints are dense near the end of the log and sparse before. */
export const CHECKPOINTS = { dense: 16, denseSpan: 64, sparse: 512 } as const;

export interface Folded {
  run: LockedRun;
  /** Of the stored state, what consequences are compared against. */
  before: { parent: string | undefined; editedAt: number; digest: string | undefined };
  state: RunState;
  behind: boolean;
  /** An event came in this transaction. */
  heard: boolean;
  findings: FindingRecord[];
  verdicts: { position: number; verdict: Verdict }[];
  checkpoints: { position: number; place: LogPlace | null; json: string }[];
  spans: (TimeSpan & { position: number })[];
  /** For the search index: text, and the requests that opened or closed. */
  texts: string[];
  requestIds: string[];
}

/** Goes back to the last checkpoint before `place`, or to the start, and drops what was folded after it. */
async function rewind(tx: Tx, run: LockedRun, place: LogPlace | null): Promise<RunState> {
  const [checkpoint] = place
    ? await tx
        .select({ state: checkpoints.state })
        .from(checkpoints)
        .where(and(eq(checkpoints.runId, run.id), comparePlace(checkpoints, "<", place)))
        .orderBy(desc(checkpoints.position))
        .limit(1)
    : [];
  const state = checkpoint?.state ?? newRunState();
  for (const table of [checkpoints, findings, verdicts, timeSpans]) {
    await tx.delete(table).where(and(eq(table.runId, run.id), gt(table.position, state.position)));
  }
  return state;
}

async function startingPoint(tx: Tx, { run, added, superseded }: Advance) {
  const [earliest] = [...added, ...superseded].sort(byPlace);
  if (run.arrivals > added.length && (!run.fold || run.foldVersion !== FOLD_VERSION)) {
    await tx.delete(runWords).where(eq(runWords.runId, run.id));
    run.indexedArrivals = 0;
    return { state: await rewind(tx, run, null), inOrder: false };
  }
  const state = run.fold ?? newRunState();
  const late = earliest && state.place && byPlace(earliest, state.place) <= 0;
  return late ? { state: await rewind(tx, run, earliest), inOrder: false } : { state, inOrder: !run.behind };
}

type Rows = Pick<Folded, "findings" | "verdicts" | "checkpoints" | "spans" | "texts" | "requestIds">;

async function foldAll(state: RunState, entries: LogEntry[], indexedArrivals: number): Promise<Rows> {
  const out: Rows = { findings: [], verdicts: [], checkpoints: [], spans: [], texts: [], requestIds: [] };
  const denseFrom = state.position + entries.length - CHECKPOINTS.denseSpan;
  // A sender that is catching up will soon be past these, so one will do.
  const dense = entries.length > CHECKPOINTS.denseSpan ? CHECKPOINTS.denseSpan : CHECKPOINTS.dense;
  await eachInTurns(entries, (entry) => {
    const { step, verdict, cleared, spans } = fold(state, entry);
    const { position } = state;
    out.findings.push(...cleared);
    out.spans.push(...spans.map((span) => ({ ...span, position })));
    if (entry.n > indexedArrivals) {
      out.texts.push(searchableText(entry, step, verdict));
      if (entry.origin === "server" && "request" in entry.body) out.requestIds.push(entry.body.request);
    }
    if (verdict) out.verdicts.push({ position, verdict });
    if (position > dense && position % (position > denseFrom ? dense : CHECKPOINTS.sparse) === 0) {
      out.checkpoints.push({ position, place: state.place, json: toJson(state) });
    }
  });
  out.findings.push(...state.open);
  return out;
}

/** Folds what the run's stored state has not seen. Events that came in order are not read back. */
export async function catchUp(tx: Tx, advance: Advance): Promise<Folded> {
  const { run, added } = advance;
  const current = run.foldVersion === FOLD_VERSION ? run.fold : null;
  const before = {
    parent: current?.facts.parent,
    editedAt: current?.lastEdit?.at ?? 0,
    digest: current?.finish?.digest,
  };
  const { state, inOrder } = await startingPoint(tx, advance);
  const entries = inOrder
    ? added.toSorted(byPlace)
    : await readEntries(tx, run.id, { after: state.place, limit: REFOLD_SLICE });
  const behind = !inOrder && entries.length === REFOLD_SLICE;
  const heard = added.some((entry) => entry.origin === "event" && entry.body.source !== "import");
  return { run, before, state, behind, heard, ...(await foldAll(state, entries, run.indexedArrivals)) };
}
