import { z } from "zod";
import { email } from "./access";
import { pushPreview } from "./changes";
import { evidenceLink, name, timestamp } from "./fields";

export const REQUEST_STATUSES = ["pending", "decided", "expired", "withdrawn"] as const;
export type RequestStatus = (typeof REQUEST_STATUSES)[number];

const words = z.string().regex(/\S/, "must not be blank");

export const question = z.looseObject({
  id: name,
  text: words,
  multiple: z.boolean().optional(),
  options: z
    .array(
      z.looseObject({
        label: words,
        description: z.string().optional(),
        /** What the choice would look like, such as a layout or some code. Shown as plain text. */
        preview: z.string().optional(),
        recommended: z.boolean().optional(),
        /** Choosing it ends the run, so the screens take a second step. */
        endsRun: z.boolean().optional(),
      }),
    )
    .max(100)
    .optional(),
});
export type Question = z.infer<typeof question>;

export const action = z.looseObject({ tool: name.optional(), input: z.unknown().optional() });
export type Action = z.infer<typeof action>;

export const requestInput = z.object({
  run: name,
  key: name.optional(),
  kind: z.enum(["approval", "question"]),
  title: words,
  /** Markdown. */
  context: z.string().optional(),
  action: action.optional(),
  /** The absolute folder in which the action's command would start. */
  cwd: z.string().optional(),
  /** A `cd` in the command may lead elsewhere than its text says, as through a symbolic link or `CDPATH`. */
  uncertainCd: z.boolean().optional(),
  questions: z
    .array(question)
    .max(50)
    .refine((all) => new Set(all.map((one) => one.id)).size === all.length, "two questions have the same id")
    .optional(),
  editable: z.boolean().optional(),
  blocking: z.boolean().optional(),
  /** The harness shows this prompt at its terminal and takes no remote answer to it. */
  terminalOnly: z.boolean().optional(),
  /** The asker ends its run on a rejection, so the screens call that "Give up" and take a second step. */
  endsRunIfRejected: z.boolean().optional(),
  /** The asker had older events yet to send, so the screens show nothing green beside this request. */
  aheadOfBacklog: z.boolean().optional(),
  expiresInSeconds: z.number().positive().max(315_360_000).optional(),
  call: name.optional(),
  /** The node of the run's graph that asks. */
  node: name.optional(),
  commit: name.optional(),
  /** For a `git push`: what it would send. */
  push: pushPreview.optional(),
  evidence: z.array(evidenceLink).max(100).optional(),
  /** Only these people may decide, and only if they could anyway. No rule answers it. */
  approvers: z.array(email).min(1, "must name at least one person, or be left out").max(50).optional(),
});
export type RequestInput = z.infer<typeof requestInput>;

const answers = z.record(z.string(), z.array(words).min(1));
const common = {
  note: z.string().optional(),
  /** The lines about the run that the screen showed beside the request. They go into the audit entry. */
  shown: z.array(z.string().max(4000)).max(20).optional(),
};
const absent = (why: string) => z.never({ error: `must be left out: ${why}` }).optional();
const noInput = absent("only an approval can carry an input");
const noAnswers = absent('only the outcome "answered" carries answers');

export const decisionInput = z.discriminatedUnion("outcome", [
  z.object({ outcome: z.literal("approved"), input: z.unknown().optional(), answers: noAnswers, ...common }),
  z.object({ outcome: z.literal("rejected"), input: noInput, answers: noAnswers, ...common }),
  z.object({ outcome: z.literal("answered"), input: noInput, answers, ...common }),
]);
export type DecisionInput = z.infer<typeof decisionInput>;

export const decision = z.object({
  outcome: z.enum(["approved", "rejected", "answered"]),
  input: z.unknown().optional(),
  answers: answers.optional(),
  note: z.string().optional(),
  by: z.object({
    kind: z.enum(["person", "rule"]),
    name: z.string(),
    /** Where several rules approved a line together: the name of each. `name` then joins them with ` + `. */
    names: z.array(z.string()).optional(),
  }),
  at: timestamp,
});
export type Decision = z.infer<typeof decision>;

/** To whom a pending request has been put. */
export const askedOf = z.object({
  /** `owner`: that of its run. Anyone who may decide still can, asked or not. */
  to: z.enum(["approvers", "owner", "everyone"]),
  /** Who was asked by name: the approvers who may decide, or the run's owner. */
  people: z.array(z.object({ name: z.string(), email: z.string() })),
  /** When it goes to the rest who may decide, or to its approvers once more. */
  escalatesAt: timestamp.nullable(),
  escalatedAt: timestamp.nullable(),
  /** Why nobody can decide it, in words. It waits until that changes, or it is withdrawn or expires. */
  problem: z.string().nullable(),
});
export type AskedOf = z.infer<typeof askedOf>;

/** What was asked, and what became of it. */
export const agentRequest = requestInput.extend({
  id: z.string(),
  url: z.string(),
  runId: z.string(),
  project: z.string(),
  status: z.enum(REQUEST_STATUSES),
  editable: z.boolean(),
  blocking: z.boolean(),
  /** A secret was masked in the action, so the person does not see every character of it. */
  masked: z.boolean(),
  /** Only while it is pending. */
  askedOf: askedOf.optional(),
  /** Whether the caller may decide it. Only while it is pending. */
  mayDecide: z.boolean().optional(),
  decision: decision.nullable(),
  createdAt: timestamp,
  expiresAt: timestamp.nullable(),
  closedAt: timestamp.nullable(),
  /** Why it was withdrawn, in words. */
  closedReason: z.string().nullable(),
  lastPolledAt: timestamp.nullable(),
  deliveredAt: timestamp.nullable(),
  /** From the receipt: whether the harness acted on the decision, and what it said. */
  applied: z.boolean().nullable(),
  receiptNote: z.string().nullable(),
  resumedAt: timestamp.nullable(),
});
export type AgentRequest = z.infer<typeof agentRequest>;
