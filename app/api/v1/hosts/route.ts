import { changeHosts } from "@/lib/hosts/change";
import { listHosts } from "@/lib/hosts/read";
import { route } from "@/lib/http/route";
import { hostOperations } from "@/lib/protocol/operations/hosts";

export const GET = route(hostOperations.listHosts, async () => Response.json({ items: await listHosts(), next: null }));

export const PATCH = route(hostOperations.changeHosts, async ({ caller, body }) =>
  Response.json({ items: await changeHosts(caller, null, body), next: null }),
);
