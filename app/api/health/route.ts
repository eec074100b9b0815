import { serverOperations } from "@/lib/protocol/operations/server";
import { route } from "@/lib/server/http/route";
import { databaseAnswers } from "@/lib/server/metrics/health";
import { problem } from "@/lib/server/platform/problem";

export const GET = route(serverOperations.health, async ({ ctx }) =>
  (await databaseAnswers(ctx))
    ? Response.json({ ok: true })
    : problem(503, "database_unavailable", "The database does not answer. Check that it is running and reachable."),
);
