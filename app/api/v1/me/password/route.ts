import { accessOperations } from "@/lib/protocol/operations/access";
import { changePassword } from "@/lib/server/access/own-account";
import { asMember } from "@/lib/server/access/people";
import { route } from "@/lib/server/http/route";
import { problem, refusedField } from "@/lib/server/platform/problem";

export const POST = route(accessOperations.changePassword, async ({ ctx, body }) => {
  const result = await changePassword(ctx, body);
  switch (result) {
    case "done":
      return Response.json(asMember(ctx.caller));
    case "wrong_password":
      throw refusedField(422, result, {
        field: "current",
        code: "invalid",
        message: "That is not your current password.",
      });
    case "no_password":
      return problem(409, result, "You joined by single sign-on, and have no password to change.");
    case "throttled":
      return problem(429, result, "There were too many wrong passwords. Try again in 15 minutes.");
  }
});
