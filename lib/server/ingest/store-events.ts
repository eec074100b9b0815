import { isId } from "@/db/sql";
import type { EventEntry, LogEntry } from "@/lib/core/log";
import type { EventOf } from "@/lib/protocol/events";
import { insertAttachment } from "@/lib/server/attachments/store";
import { recordUses } from "@/lib/server/attachments/uses";
import type { Agent } from "@/lib/server/context/caller";
import type { Context, Tx } from "@/lib/server/context/context";
import { transact } from "@/lib/server/context/transact";
import { closeDirective } from "@/lib/server/directives/receipt";
import { refuseIfRevoked } from "@/lib/server/live/revocation";
import { markDelivered, markResumed } from "@/lib/server/requests/delivery";
import type { OpenRun, OpenRuns } from "@/lib/server/runs/log/append";
import { appendEntries, openRunOf } from "@/lib/server/runs/log/append";
import type { LockedRun } from "@/lib/server/runs/log/lock";
import { writeRuns } from "@/lib/server/runs/log/write";
import type { EventDraft } from "./read-event";

/** An imported receipt or step is history: it says nothing about what is waiting now. */
const liveEvents = ({ added }: OpenRun) =>
  added.filter((entry): entry is EventEntry => entry.origin === "event" && entry.body.source !== "import");

/** A receipt is for a decision or for a directive, and does not say which. */
async function takeReceipt(tx: Tx<Agent>, { body, at, receivedAt }: EventEntry): Promise<void> {
  const { of, unsupported = false, applied = !unsupported, note = null } = body as EventOf<"receipt">;
  const receipt = { of, applied, unsupported, note, at, receivedAt };
  if (isId(of) && !(await markDelivered(tx, receipt))) await closeDirective(tx, receipt);
}

/** A run that gives up, fails or is cancelled has not gone on. One that succeeds has done its work. */
function showsWork({ body }: EventEntry): boolean {
  if (body.type === "run.finished") return (body as EventOf<"run.finished">).outcome === "succeeded";
  return body.type !== "receipt" && body.type !== "heartbeat";
}

function latestActivity(open: OpenRun): { runId: string; at: Date }[] {
  const active = liveEvents(open).filter(showsWork);
  return active.length > 0 ? [{ runId: open.run.id, at: new Date(Math.max(...active.map(({ at }) => at))) }] : [];
}

const withoutImages = ({ images: _, ...draft }: EventDraft) => draft;

/** Within `writeRuns`: appends events, and notes what they confirm. Gives those that were not there already. */
export async function addEvents(tx: Tx<Agent>, byKey: OpenRuns, drafts: EventDraft[]): Promise<LogEntry[]> {
  const added = await appendEntries(
    tx,
    drafts.map((draft) => ({
      open: openRunOf(byKey, draft.body.run),
      draft: draft.images ? withoutImages(draft) : draft,
    })),
  );
  // An image for which the quota has no room shows as missing, and its event is stored all the same.
  for (const { images = [] } of drafts) for (const image of images) await insertAttachment(tx, image);
  const open = [...byKey.values()];
  await recordUses(
    tx,
    open.flatMap(({ run, added }) => added.map(({ at, body }) => ({ runId: run.id, at, body }))),
  );
  for (const entry of open.flatMap(liveEvents)) if (entry.body.type === "receipt") await takeReceipt(tx, entry);
  await markResumed(tx, open.filter(({ run }) => run.unresumed).flatMap(latestActivity));
  return added;
}

/** Runs one slice of an agent's ingest in a transaction, when the scheduler lets it. */
export function transactSlice<T>(ctx: Context<Agent>, work: (tx: Tx<Agent>) => Promise<T>): Promise<T> {
  return ctx.scheduler.runSlice(ctx.caller.tokenId, (onLockWait) => transact(ctx, "ingest", work, { onLockWait }));
}

/** A fold sends a directive only for a limit or a budget, or for the sake of a run above. */
const mayHaveDirectives = (run: LockedRun) =>
  run.hasQueuedDirectives || run.limitState !== null || run.parentId !== null;

/** For the reply, once the runs have been folded. */
export const describeStored = (runs: LockedRun[], accepted: number) => ({
  accepted,
  runs: runs.map(({ key, id }) => ({ key, id })),
  mayHaveDirectives: runs.some(mayHaveDirectives),
});

export type Stored = ReturnType<typeof describeStored>;

/** A token that is known only from memory has nearly always begun one of the runs, whose lock tells if it is in force. */
export const isConfirmedBy = (caller: Agent, runs: LockedRun[]) =>
  !caller.unconfirmedHash || runs.some(({ tokenId, tokenInForce }) => tokenId === caller.tokenId && tokenInForce);

/** Stores one slice of events, and folds their runs. */
export function storeEvents(ctx: Context<Agent>, drafts: EventDraft[]): Promise<Stored> {
  const keys = drafts.map(({ body }) => body.run);
  return transactSlice(ctx, async (tx) => {
    const { added, runs } = await writeRuns(tx, tx.caller.projectId, keys, async (open) => {
      const runs = [...open.values()].map(({ run }) => run);
      if (!isConfirmedBy(tx.caller, runs)) await refuseIfRevoked(tx);
      tx.caller.unconfirmedHash = undefined;
      return { added: await addEvents(tx, open, drafts), runs };
    });
    return describeStored(runs, added.length);
  });
}
