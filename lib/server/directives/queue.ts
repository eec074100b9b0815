import { randomUUID } from "node:crypto";
import { and, ne, sql } from "drizzle-orm";
import { directives } from "@/db/schema/requests";
import { runs } from "@/db/schema/runs";
import { amongIds } from "@/db/sql";
import type { DirectiveInput } from "@/lib/protocol/directives";
import type { Tx } from "@/lib/server/context/context";
import { projectInScope } from "@/lib/server/context/scope";
import { CHANGED } from "@/lib/server/platform/bus";
import { sha256 } from "@/lib/text/hash";
import { descendantsOf } from "../runs/family";
import { queueServerEntries } from "../runs/log/queue";

/** By key, since a harness may wait before its run exists. The same key in another project only wakes it in vain. */
export const directivesTopic = (runKey: string) => `directives:${sha256(runKey).slice(0, 16)}`;

type Target = { id: string; key: string };
type Sending = DirectiveInput & { by: string; automatic: boolean; review?: boolean };

/** The sender's name on what the server sends of its own accord. */
export const SERVER_NAME = "Loopwatch";

/** Queues a directive for a run, and copies of it for others: each has its own id and receipt. Gives the directive's id. */
export async function queueFor(tx: Tx, run: Target, copiesFor: Target[], sending: Sending) {
  const { key, ...content } = sending;
  const { kind } = content;
  const id = randomUUID();
  const common = { ...content, createdAt: tx.clock.date() };
  const rows = [
    { ...common, id, runId: run.id, key },
    ...copiesFor.map((child) => ({ ...common, id: randomUUID(), runId: child.id, originId: id })),
  ];
  await tx.db.insert(directives).values(rows);
  await queueServerEntries(
    tx,
    rows.map((row) => ({ runId: row.runId, note: { type: "directive.sent", directive: row.id, kind } })),
  );
  tx.announce(CHANGED, ...[run, ...copiesFor].map(({ key }) => directivesTopic(key)));
  return id;
}

export function unfinishedDescendants(tx: Tx, runId: string): Promise<Target[]> {
  return tx.db
    .select({ id: runs.id, key: runs.key })
    .from(runs)
    .where(
      and(
        projectInScope(tx, runs.projectId),
        sql`${runs.id} in ${descendantsOf(runId)}`,
        ne(runs.id, runId),
        ne(runs.state, "finished"),
      ),
    );
}

export const LIMIT_PAUSE: Sending = { kind: "pause", text: "A limit was reached.", by: SERVER_NAME, automatic: true };

export const BUDGET_PAUSE: Sending = { ...LIMIT_PAUSE, text: "The project has reached its daily budget." };

/** In the transaction of a resume, so that a harness gets both in one reply and takes no step between them. */
async function pauseAgainAtLimit(tx: Tx, resumed: Target[]): Promise<void> {
  const ids = resumed.map(({ id }) => id);
  const heldFor = sql<string>`${runs.limitState} ->> 'heldFor'`;
  const atLimit = sql`${heldFor} in ('limit', 'budget')`;
  const held = await tx.db
    .select({ id: runs.id, key: runs.key, heldFor })
    .from(runs)
    .where(and(projectInScope(tx, runs.projectId), amongIds(runs.id, ids), atLimit));
  for (const run of held) await queueFor(tx, run, [], run.heldFor === "budget" ? BUDGET_PAUSE : LIMIT_PAUSE);
}

/** Queues a person's directive for a run, and unless it is a steer, for its unfinished descendants. Gives its id. */
export async function queueDirective(tx: Tx, run: Target, { kind, text, key }: DirectiveInput, by: string) {
  const descendants = kind === "steer" ? [] : await unfinishedDescendants(tx, run.id);
  const id = await queueFor(tx, run, descendants, { kind, text, key, by, automatic: false });
  if (kind === "resume") await pauseAgainAtLimit(tx, [run, ...descendants]);
  return id;
}
