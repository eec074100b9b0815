import { hostOperations } from "@/lib/protocol/operations/hosts";
import { changeHosts } from "@/lib/server/hosts/change";
import { listHosts } from "@/lib/server/hosts/read";
import { route } from "@/lib/server/http/route";

export const GET = route(hostOperations.listHosts, async ({ ctx }) =>
  Response.json({ items: await listHosts(ctx), next: null }),
);

export const PATCH = route(hostOperations.changeHosts, async ({ ctx, body }) =>
  Response.json({ items: await changeHosts(ctx, body), next: null }),
);
