import { outbox } from "@/db/schema/outbox";
import type { Tx } from "@/db/transact";
import { CHANGED } from "@/db/wake";
import { type AuditRecord, recordAudit } from "@/lib/audit/record";
import { FOLD_VERSION } from "@/lib/diagnosis/state";
import { summarize } from "@/lib/diagnosis/summary";
import { enforceLimits, limitedAncestors } from "../limits/enforce";
import type { Advance } from "./append";
import { catchUp } from "./catch-up";
import { newAlarms, noticesOf } from "./notices";
import { tellParents } from "./parents";
import { queueNotes } from "./queue";
import { type Published, storeFolds } from "./store";
import { tidyFinished } from "./tidy-finished";

/** A new version of the fold is going over old news, of which nobody is told again. */
const isRebuilding = ({ run }: Published) => run.summary !== null && run.summaryVersion !== FOLD_VERSION;

/** Pins the events up to a finish, and again if a late one turns up among them. */
function finishAudit({ run, state: { finish }, before, summary }: Published): AuditRecord[] {
  if (!summary || !finish || (run.summary?.outcome && finish.digest === before.digest)) return [];
  const { outcome, events, digest } = finish;
  const detail = { run: run.key, title: summary.title, outcome, verified: summary.verified, events, digest };
  return [{ action: "run.finished", actor: { kind: "server" }, subject: run.id, runId: run.id, detail }];
}

/**
 * Folds and stores what was added to these runs' logs, with all that follows from it. Gives the ids of runs that
 * need another transaction: see `settleRuns`.
 */
export async function advanceRuns(tx: Tx, advances: Advance[]): Promise<string[]> {
  const all: Published[] = [];
  for (const advance of advances) {
    const { run, added } = advance;
    if (added.length === 0 && !run.behind && run.foldVersion === FOLD_VERSION) continue;
    const folded = await catchUp(tx, advance);
    all.push({ ...folded, summary: folded.behind ? null : summarize(folded.state) });
  }
  if (all.length > 0) {
    await storeFolds(tx, all);
    tx.announce(CHANGED);
  }

  const news = all.filter((folded) => !isRebuilding(folded));
  const notices = news.flatMap(noticesOf);
  if (notices.length > 0) await tx.insert(outbox).values(notices);

  const unsettled = new Set(await tidyFinished(tx, all, advances));
  for (const folded of all) {
    const notes = await tellParents(tx, folded, isRebuilding(folded));
    await queueNotes(tx, notes);
    for (const { runId } of notes) unsettled.add(runId);
    if (folded.behind) unsettled.add(folded.run.id);
    if (folded.heard) for (const id of await limitedAncestors(tx, folded.run)) unsettled.add(id);
  }

  const audits = news.flatMap(finishAudit);
  for (const { run } of advances) {
    const folded = all.find((one) => one.run === run);
    const state = folded?.state ?? run.fold;
    if (!state || folded?.behind) continue;
    const alarms = folded && !isRebuilding(folded) ? newAlarms(run, folded.summary) : [];
    for (const id of await enforceLimits(tx, { run, state, audits }, alarms)) unsettled.add(id);
  }
  for (const audit of audits) await recordAudit(tx, audit);
  return [...unsettled];
}
