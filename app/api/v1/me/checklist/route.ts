import { deviceOperations } from "@/lib/protocol/operations/devices";
import { route } from "@/lib/server/http/route";
import { closeChecklist } from "@/lib/server/settings/checklist";

export const DELETE = route(deviceOperations.hideChecklist, async ({ ctx }) => {
  await closeChecklist(ctx, ctx.caller.id);
  return Response.json({ hidden: true });
});
