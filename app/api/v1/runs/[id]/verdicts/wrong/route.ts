import { runOperations } from "@/lib/protocol/operations/runs";
import { route } from "@/lib/server/http/route";
import { notFound, problem } from "@/lib/server/platform/problem";
import { markVerdictWrong } from "@/lib/server/runs/log/mark-verdict-wrong";
import { currentRunId } from "@/lib/server/runs/read";

export const POST = route(runOperations.markVerdictWrong, async ({ ctx, params, body }) => {
  const runId = await currentRunId(ctx, params.id);
  if (!runId) return notFound("run");
  const result = await markVerdictWrong(ctx, runId, body.verdict, body.note);
  switch (result.kind) {
    case "marked":
      return Response.json(result.verdict);
    case "already_marked":
      return problem(409, result.kind, "Someone has already marked this verdict as wrong.", {
        verdict: result.verdict,
      });
    case "not_found":
      return notFound("verdict");
  }
});
