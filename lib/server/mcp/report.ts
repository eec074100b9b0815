import type { McpServer } from "@modelcontextprotocol/server";
import { z } from "zod";
import { changeSet } from "@/lib/protocol/changes";
import { checkResult, ITEM_STATES, OUTCOMES } from "@/lib/protocol/events";
import { evidenceLink, name } from "@/lib/protocol/fields";
import type { RunEvent } from "@/lib/sdk/event";
import type { Agent } from "@/lib/server/context/caller";
import type { Context } from "@/lib/server/context/context";
import { ensureRun, handOver, record } from "./record";
import { reply } from "./reply";

const run = name.describe("The key of your run: the same in every call of one task.");

const evidence = z.array(evidenceLink).optional().describe("Links as {label, url}, and files as {label, attachment}.");

const progress = z.object({
  run,
  message: z.string().min(1).describe("What you have done and what comes next, in a sentence or two."),
  title: z.string().optional().describe("A short name for the run. Give it once."),
  goal: z.string().optional().describe("What has to be true for the task to be done. Give it once."),
  metric: z
    .object({ name, value: z.number(), target: z.number().optional(), better: z.enum(["higher", "lower"]).optional() })
    .optional(),
  evidence,
  items: z
    .array(
      z.object({
        item: name,
        state: z.enum(ITEM_STATES),
        title: z.string().optional(),
        note: z.string().optional(),
        evidence,
      }),
    )
    .optional()
    .describe("Entries of your plan that are new or have changed. `item` is a key of your choice."),
  snapshot: z
    .object({ tree: name, base: name.optional(), commit: name.optional(), ...changeSet })
    .optional()
    .describe("The work so far. `tree` is any id of its content, and `patch` an attachment with its unified diff."),
  review: z.boolean().optional().describe("True to have a person review the work when you finish."),
});

const verdict = z.object({
  run,
  checks: z
    .array(checkResult.extend({ ok: z.boolean() }))
    .min(1)
    .describe("Each check that you ran, with its counts, the names that fail and the end of its output."),
  commit: name.optional(),
  tree: name.optional().describe("The snapshot that was checked."),
  evidence,
});

const finish = z.object({ run, outcome: z.enum(OUTCOMES), summary: z.string().optional() });

const annotations = { destructiveHint: false, openWorldHint: false };

function progressEvents(input: z.infer<typeof progress>): RunEvent[] {
  const { message, title, goal, review, evidence, metric, items = [], snapshot } = input;
  const events: RunEvent[] =
    title || goal || review !== undefined ? [{ type: "run.started", title, goal, review }] : [];
  events.push({ type: "message", text: message, evidence });
  if (metric) events.push({ type: "metric", ...metric });
  for (const item of items) events.push({ type: "item", ...item });
  return snapshot ? [...events, { type: "snapshot", ...snapshot }] : events;
}

export function registerReporting(ctx: Context<Agent>, server: McpServer): void {
  const report = (key: string, events: RunEvent[]) =>
    reply(ctx, async () => {
      const own = await ensureRun(ctx, key);
      const { runs, directives } = await record(ctx, key, events);
      return { run: key, url: runs[0]?.url, directives: own ? await handOver(ctx, key, directives) : undefined };
    });

  server.registerTool(
    "report_progress",
    { description: "Tell the person how the work is going. It does not wait.", inputSchema: progress, annotations },
    (input) => report(input.run, progressEvents(input)),
  );
  server.registerTool(
    "report_verdict",
    {
      description: "Report the results of checks that you ran, failed ones too. They are shown as your own word.",
      inputSchema: verdict,
      annotations,
    },
    ({ run: key, ...given }) => {
      // A subject of its own keeps the agent's pass from replacing another judge's failure of the same name.
      const own = { judge: "agent", subject: "the agent's own checks" };
      return report(key, [{ type: "verdict", ok: given.checks.every((check) => check.ok), ...given, ...own }]);
    },
  );
  server.registerTool(
    "finish_run",
    { description: "End your run. Requests that it waits for are withdrawn.", inputSchema: finish, annotations },
    ({ run: key, ...given }) => report(key, [{ type: "run.finished", ...given }]),
  );
}
