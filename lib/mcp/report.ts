import type { McpServer } from "@modelcontextprotocol/server";
import { z } from "zod";
import type { Agent } from "@/lib/access/caller";
import { checkResult, OUTCOMES } from "@/lib/protocol/events";
import { evidenceLink, name } from "@/lib/protocol/fields";
import type { RunEvent } from "@/lib/sdk/event";
import { ensureRun, handOver, record } from "./record";
import { reply } from "./reply";

const run = name.describe("The key of your run: the same in every call of one task.");

const progress = z.object({
  run,
  message: z.string().min(1).describe("What you have done and what comes next, in a sentence or two."),
  title: z.string().optional().describe("A short name for the run. Give it once."),
  goal: z.string().optional().describe("What has to be true for the task to be done. Give it once."),
  metric: z
    .object({ name, value: z.number(), target: z.number().optional(), better: z.enum(["higher", "lower"]).optional() })
    .optional(),
});

const verdict = z.object({
  run,
  checks: z
    .array(checkResult.extend({ ok: z.boolean() }))
    .min(1)
    .describe("Each check that you ran, with its counts, the names that fail and the end of its output."),
  commit: name.optional(),
  evidence: z.array(evidenceLink).optional(),
});

const finish = z.object({ run, outcome: z.enum(OUTCOMES), summary: z.string().optional() });

const annotations = { destructiveHint: false, openWorldHint: false };

function progressEvents({ message, title, goal, metric }: z.infer<typeof progress>): RunEvent[] {
  const events: RunEvent[] = title || goal ? [{ type: "run.started", title, goal }] : [];
  events.push({ type: "message", text: message });
  return metric ? [...events, { type: "metric", ...metric }] : events;
}

export function registerReporting(server: McpServer, agent: Agent): void {
  const report = (key: string, events: RunEvent[]) =>
    reply(async () => {
      const own = await ensureRun(agent, key);
      const { runs, directives } = await record(agent, key, events);
      return { run: key, url: runs[0]?.url, directives: own ? await handOver(agent, key, directives) : undefined };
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
