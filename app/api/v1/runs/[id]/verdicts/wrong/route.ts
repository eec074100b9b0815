import { notFound, problem } from "@/lib/http/problem";
import { route } from "@/lib/http/route";
import { runOperations } from "@/lib/protocol/operations/runs";
import { currentRunId } from "@/lib/runs/read";
import { markVerdictWrong } from "@/lib/runs/wrong-verdicts";

export const POST = route(runOperations.markVerdictWrong, async ({ caller, params, body }) => {
  const runId = await currentRunId(caller, params.id);
  if (!runId) return notFound("run");
  const result = await markVerdictWrong(caller, runId, body.verdict, body.note);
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
