import { and, eq, isNull } from "drizzle-orm";
import { requests } from "@/db/schema/requests";
import { takeImages } from "@/lib/core/attachments/inline-images";
import { type AgentRequest, type RequestInput, requestInput } from "@/lib/protocol/requests";
import { insertAttachment } from "@/lib/server/attachments/store";
import { recordUses } from "@/lib/server/attachments/uses";
import type { Agent } from "@/lib/server/context/caller";
import type { Context, Tx } from "@/lib/server/context/context";
import { runInScope } from "@/lib/server/context/scope";
import { transact } from "@/lib/server/context/transact";
import { addNotices } from "@/lib/server/outbox/outbox";
import { openRunOf } from "@/lib/server/runs/log/append";
import type { LockedRun } from "@/lib/server/runs/log/lock";
import { queueServerEntries } from "@/lib/server/runs/log/queue";
import { writeRuns } from "@/lib/server/runs/log/write";
import { sha256 } from "@/lib/text/hash";
import { canonicalJson } from "@/lib/values/json";
import { maskJson } from "@/lib/values/mask-json";
import { decideByRule } from "./decide-by-rule";
import { expireOverdue } from "./expire";
import { describeWithAudience, type RequestRow } from "./read";
import { routeRequest } from "./route-request";

export type Opened = { kind: "created" | "existing" | "key_reused"; request: AgentRequest };

/** Of fields that we do not know, only the sender's own are kept: another name may be ours one day. */
function withOwnFields(given: RequestInput): RequestInput {
  const isKept = (field: string) => Object.hasOwn(requestInput.shape, field) || field.startsWith("x_");
  return Object.fromEntries(Object.entries(given).filter(([field]) => isKept(field))) as RequestInput;
}

function withDefaults(given: RequestInput): RequestInput {
  const input = given.approvers ? { ...given, approvers: [...new Set(given.approvers)].sort() } : given;
  const open = input.kind === "question" && !input.questions?.length;
  return open ? { ...input, questions: [{ id: "answer", text: input.title }] } : input;
}

/** Leaves out `expiresInSeconds` and `aheadOfBacklog`, which may change between retries. */
function contentHashOf({
  key: _key,
  expiresInSeconds: _expiry,
  aheadOfBacklog: _ahead,
  ...content
}: RequestInput): string {
  return sha256(canonicalJson({ ...content, editable: content.editable ?? false, blocking: content.blocking ?? true }));
}

function masked(input: RequestInput): RequestInput {
  const { run, key, call, approvers } = input;
  return { ...maskJson(input), run, key, call, approvers };
}

async function findSame(tx: Tx, run: LockedRun, key: string | undefined, contentHash: string) {
  const same =
    key === undefined
      ? and(isNull(requests.key), eq(requests.contentHash, contentHash), eq(requests.status, "pending"))
      : eq(requests.key, key);
  const which = and(runInScope(tx, requests.runId), eq(requests.runId, run.id), same);
  await expireOverdue(tx, which);
  const [row] = await tx.db.select().from(requests).where(which).limit(1);
  return row;
}

/** Stores a request, and queues its entry for the run's log. */
export async function insertRequest(tx: Tx, fields: typeof requests.$inferInsert): Promise<RequestRow> {
  const routing = await routeRequest(tx, fields, fields.createdAt);
  const [row] = await tx.db
    .insert(requests)
    .values({ ...fields, ...routing })
    .returning();
  if (!row) throw new Error("The request was not stored.");
  await queueServerEntries(tx, [
    { runId: row.runId, note: { type: "request.opened", request: row.id, blocking: row.blocking } },
  ]);
  return row;
}

/** A rule decides it at once, or else people are told of it. */
async function create(tx: Tx<Agent>, run: LockedRun, input: RequestInput, contentHash: string): Promise<RequestRow> {
  // From its evidence alone: the action is approved as it stands.
  const { event: shown, images } = takeImages({ evidence: input.evidence });
  for (const image of images) await insertAttachment(tx, image);
  const asked = masked(input.evidence ? { ...input, ...shown } : input);
  const createdAt = tx.clock.date();
  const row = await insertRequest(tx, {
    runId: run.id,
    key: input.key,
    contentHash,
    asked,
    blocking: input.blocking ?? true,
    masked: JSON.stringify(asked.action) !== JSON.stringify(input.action),
    createdAt,
    expiresAt: input.expiresInSeconds ? new Date(createdAt.getTime() + input.expiresInSeconds * 1000) : null,
  });
  await recordUses(tx, [{ runId: run.id, at: createdAt.getTime(), body: asked }]);
  const decided = await decideByRule(tx, run.projectId, row);
  if (!decided) await addNotices(tx, [{ runId: run.id, kind: "request", subject: row.id }]);
  return decided ?? row;
}

export function openRequest(ctx: Context<Agent>, given: RequestInput): Promise<Opened> {
  const input = withDefaults(withOwnFields(given));
  const contentHash = contentHashOf(input);
  const { projectId, project } = ctx.caller;
  return transact(ctx, "main", (tx) =>
    // The run's lock makes two identical requests one, and orders a request against the run's finish.
    writeRuns(tx, projectId, [input.run], async (open): Promise<Opened> => {
      const { run } = openRunOf(open, input.run);
      const same = await findSame(tx, run, input.key, contentHash);
      const row = same ?? (await create(tx, run, input, contentHash));
      const kind = !same ? "created" : same.contentHash === contentHash ? "existing" : "key_reused";
      return { kind, request: await describeWithAudience(tx, { row, project, projectId }) };
    }),
  );
}
