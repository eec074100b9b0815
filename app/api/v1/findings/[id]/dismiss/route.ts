import { runOperations } from "@/lib/protocol/operations/runs";
import { route } from "@/lib/server/http/route";
import { notFound } from "@/lib/server/platform/problem";
import { setDismissed } from "@/lib/server/runs/log/dismiss-finding";

export const POST = route(runOperations.dismissFinding, async ({ ctx, params }) => {
  const finding = await setDismissed(ctx, params.id, true);
  return finding ? Response.json(finding) : notFound("finding");
});

export const DELETE = route(runOperations.restoreFinding, async ({ ctx, params }) => {
  const finding = await setDismissed(ctx, params.id, false);
  return finding ? Response.json(finding) : notFound("finding");
});
