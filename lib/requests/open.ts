import { and, eq, isNull } from "drizzle-orm";
import { outbox } from "@/db/schema/outbox";
import { requests } from "@/db/schema/requests";
import { type Tx, transact } from "@/db/transact";
import type { Agent } from "@/lib/access/caller";
import { recordAudit } from "@/lib/audit/record";
import { sha256 } from "@/lib/protocol/audit-chain";
import { canonicalJson, mapTexts } from "@/lib/protocol/json";
import { type AgentRequest, type RequestInput, requestInput } from "@/lib/protocol/requests";
import { maskSecrets } from "@/lib/protocol/secrets";
import { applyRules } from "@/lib/rules/apply";
import { type LockedRun, lockRunsByKey } from "@/lib/runs/log/lock";
import { queueNotes } from "@/lib/runs/log/queue";
import { settleLocked, trySettle } from "@/lib/runs/log/settle";
import { expireOverdue } from "./expire";
import { describeRequest, type RequestRow } from "./read";

export type Opened = { kind: "created" | "existing" | "key_reused"; request: AgentRequest };

/** Of fields that we do not know, only the sender's own are kept: another name may be ours one day. */
function withOwnFields(given: RequestInput): RequestInput {
  const isKept = (field: string) => Object.hasOwn(requestInput.shape, field) || field.startsWith("x_");
  return Object.fromEntries(Object.entries(given).filter(([field]) => isKept(field))) as RequestInput;
}

function withDefaults(input: RequestInput): RequestInput {
  const open = input.kind === "question" && !input.questions?.length;
  return open ? { ...input, questions: [{ id: "answer", text: input.title }] } : input;
}

/** The time left is not content: a client that retries may well count it down. */
function contentHashOf({ key: _key, expiresInSeconds: _expiry, ...content }: RequestInput): string {
  return sha256(canonicalJson({ ...content, editable: content.editable ?? false, blocking: content.blocking ?? true }));
}

function masked(input: RequestInput): RequestInput {
  const { run, key, call } = input;
  return { ...mapTexts(input, maskSecrets), run, key, call };
}

async function findSame(tx: Tx, run: LockedRun, key: string | undefined, contentHash: string) {
  const same =
    key === undefined
      ? and(isNull(requests.key), eq(requests.contentHash, contentHash), eq(requests.status, "pending"))
      : eq(requests.key, key);
  const which = and(eq(requests.runId, run.id), same);
  await expireOverdue(tx, which);
  const [row] = await tx.select().from(requests).where(which).limit(1);
  return row;
}

async function create(tx: Tx, run: LockedRun, input: RequestInput, contentHash: string): Promise<RequestRow> {
  const asked = masked(input);
  const createdAt = new Date();
  const blocking = input.blocking ?? true;
  const [row] = await tx
    .insert(requests)
    .values({
      runId: run.id,
      key: input.key,
      contentHash,
      asked,
      blocking,
      masked: JSON.stringify(asked.action) !== JSON.stringify(input.action),
      createdAt,
      expiresAt: input.expiresInSeconds ? new Date(createdAt.getTime() + input.expiresInSeconds * 1000) : null,
    })
    .returning();
  if (!row) throw new Error("The request was not stored.");
  await queueNotes(tx, [{ runId: run.id, note: { type: "request.opened", request: row.id, blocking } }]);
  return row;
}

export async function openRequest(agent: Agent, given: RequestInput): Promise<Opened> {
  const input = withDefaults(withOwnFields(given));
  const contentHash = contentHashOf(input);
  const { kind, row, unsettled } = await transact("main", async (tx) => {
    // The run's lock makes two identical requests one, and orders a request against the run's finish.
    const [run] = await lockRunsByKey(tx, agent.projectId, [input.run]);
    if (!run) throw new Error(`The run ${input.run} was deleted while it was asking.`);
    const same = await findSame(tx, run, input.key, contentHash);
    const row = same ?? (await create(tx, run, input, contentHash));
    const kind: Opened["kind"] = !same ? "created" : same.contentHash === contentHash ? "existing" : "key_reused";
    const ruled = same ? null : await applyRules(tx, agent.projectId, row);
    if (!same && !ruled) await tx.insert(outbox).values({ runId: run.id, kind: "request", subject: row.id });
    const unsettled = await settleLocked(tx, run);
    if (ruled) await recordAudit(tx, ruled.audit);
    return { kind, row: ruled?.row ?? row, unsettled };
  });
  await trySettle(unsettled);
  return { kind, request: describeRequest(agent, row, agent.project) };
}
