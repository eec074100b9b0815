import { notFound } from "@/lib/http/problem";
import { route } from "@/lib/http/route";
import { runOperations } from "@/lib/protocol/operations/runs";
import { listVerdicts } from "@/lib/runs/history";
import { runExists } from "@/lib/runs/read";

export const GET = route(runOperations.listVerdicts, async ({ caller, params, query }) =>
  (await runExists(caller, params.id)) ? Response.json(await listVerdicts(params.id, query)) : notFound("run"),
);
