import { changeHosts } from "@/lib/hosts/change";
import { notFound } from "@/lib/http/problem";
import { route } from "@/lib/http/route";
import { hostOperations } from "@/lib/protocol/operations/hosts";

export const PATCH = route(hostOperations.changeHost, async ({ caller, params, body }) => {
  const [host] = await changeHosts(caller, params.id, body);
  return host ? Response.json(host) : notFound("host");
});
