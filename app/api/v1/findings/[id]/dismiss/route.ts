import { notFound } from "@/lib/http/problem";
import { route } from "@/lib/http/route";
import { runOperations } from "@/lib/protocol/operations/runs";
import { dismissFinding } from "@/lib/runs/dismiss-finding";

export const POST = route(runOperations.dismissFinding, async ({ caller, params }) => {
  const finding = await dismissFinding(caller, params.id);
  return finding ? Response.json(finding) : notFound("finding");
});
