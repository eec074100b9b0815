import { changeName } from "@/lib/access/own-account";
import { asMember } from "@/lib/access/people";
import { route } from "@/lib/http/route";
import { accessOperations } from "@/lib/protocol/operations/access";

export const GET = route(accessOperations.getMe, async ({ caller }) => Response.json(asMember(caller)));

export const PATCH = route(accessOperations.changeName, async ({ caller, body }) =>
  Response.json(await changeName(caller, body.name)),
);
