import { accessOperations } from "@/lib/protocol/operations/access";
import { changeName } from "@/lib/server/access/own-account";
import { asMember } from "@/lib/server/access/people";
import { route } from "@/lib/server/http/route";

export const GET = route(accessOperations.getMe, async ({ ctx }) => Response.json(asMember(ctx.caller)));

export const PATCH = route(accessOperations.changeName, async ({ ctx, body }) =>
  Response.json(await changeName(ctx, body.name)),
);
