import type { ServerContext as McpContext, McpServer } from "@modelcontextprotocol/server";
import { z } from "zod";
import { name } from "@/lib/protocol/fields";
import { LIMITS } from "@/lib/protocol/limits";
import { type AgentRequest, type RequestInput, requestInput } from "@/lib/protocol/requests";
import type { Agent } from "@/lib/server/context/caller";
import type { Context } from "@/lib/server/context/context";
import { HttpError } from "@/lib/server/platform/problem";
import { openRequest } from "@/lib/server/requests/open";
import { withdrawRequest } from "@/lib/server/requests/withdraw";
import { clip } from "@/lib/text/format";
import { maskSecrets } from "@/lib/text/secrets";
import { collect, deliver, noSuchRequest } from "./collect";
import { ensureRun } from "./record";
import { reply } from "./reply";

/** Clients give up after 60 seconds, and many proxies after 30. */
const WAIT_SECONDS = 25;

const waitSeconds = z
  .number()
  .min(0)
  .default(WAIT_SECONDS)
  .describe(`How long to wait before answering "pending". ${LIMITS.waitSeconds} at most.`);
const id = name.describe("The `id` of a request.");

const { shape } = requestInput;
const asking = z.object({
  run: name.describe("The key of your run: the same in every call of one task."),
  key: name.describe("A new name for this one request, such as push-1. Reuse it only to retry the very same call."),
  title: shape.title.describe("What you ask, in one line."),
  context: shape.context.describe("Markdown: all that a person on a phone needs in order to decide."),
  evidence: shape.evidence,
  approvers: shape.approvers.describe("Email addresses, if only these people may decide. Never guess one."),
  blocking: shape.blocking.describe("False if you work on meanwhile."),
  expiresInSeconds: shape.expiresInSeconds.describe("Leave it out to wait for as long as it takes."),
  waitSeconds,
});
const approval = asking.extend({
  action: shape.action.describe('The exact action, such as {"tool": "Bash", "input": {"command": "git push"}}.'),
  editable: shape.editable.describe("Lets the person change the input. Then use the reply's `input`, if it has one."),
});
const question = asking.extend({
  questions: shape.questions.describe("Questions with options. Without them, the title is answered in free text."),
});

const annotations = { destructiveHint: false, idempotentHint: true, openWorldHint: false };

async function open(ctx: Context<Agent>, input: RequestInput): Promise<AgentRequest> {
  await ensureRun(ctx, input.run, { title: clip(maskSecrets(input.title), 200) });
  const { kind, request } = await openRequest(ctx, input);
  if (kind !== "key_reused") return request;
  throw new HttpError(409, kind, `This run has asked something else under the key "${input.key}". Use a new key.`);
}

export function registerAsking(ctx: Context<Agent>, server: McpServer): void {
  const ask = ({ waitSeconds, ...input }: RequestInput & { waitSeconds: number }, { mcpReq }: McpContext) =>
    reply(ctx, async () => {
      const { id, askedOf } = await open(ctx, input);
      return collect(ctx, id, askedOf?.problem ? 0 : waitSeconds, mcpReq.signal);
    });

  server.registerTool(
    "request_approval",
    {
      description: 'Ask a person to approve one exact action. Take it only if the outcome is "approved".',
      inputSchema: approval,
      annotations,
    },
    (input, context) => ask({ ...input, kind: "approval" }, context),
  );
  server.registerTool(
    "ask_question",
    { description: "Ask a person something that you cannot settle yourself.", inputSchema: question, annotations },
    (input, context) => ask({ ...input, kind: "question" }, context),
  );
  server.registerTool(
    "wait_for_decision",
    {
      description: 'Go on waiting for a request. Call it again for as long as the outcome is "pending".',
      inputSchema: z.object({ id, waitSeconds }),
      annotations,
    },
    (input, { mcpReq }) => reply(ctx, () => collect(ctx, input.id, input.waitSeconds, mcpReq.signal)),
  );
  server.registerTool(
    "withdraw_request",
    {
      description: "Take back a request that no longer needs an answer. If it was decided first, you get the decision.",
      inputSchema: z.object({ id, reason: z.string().max(500).optional() }),
      annotations,
    },
    (input) =>
      reply(ctx, async () => {
        const result = await withdrawRequest(ctx, input.id, input.reason);
        if (result.kind === "not_found") throw noSuchRequest();
        return deliver(ctx, result.request);
      }),
  );
}
