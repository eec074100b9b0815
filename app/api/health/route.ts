import { problem } from "@/lib/http/problem";
import { route } from "@/lib/http/route";
import { serverOperations } from "@/lib/protocol/operations/server";
import { databaseAnswers } from "@/lib/server/health";

export const GET = route(serverOperations.health, async () =>
  (await databaseAnswers())
    ? Response.json({ ok: true })
    : problem(503, "database_unavailable", "The database does not answer. Check that it is running and reachable."),
);
