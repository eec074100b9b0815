import { changePassword } from "@/lib/access/own-account";
import { asMember } from "@/lib/access/people";
import { problem } from "@/lib/http/problem";
import { route } from "@/lib/http/route";
import { accessOperations } from "@/lib/protocol/operations/access";

export const POST = route(accessOperations.changePassword, async ({ caller, body }) => {
  const result = await changePassword(caller, body);
  switch (result) {
    case "done":
      return Response.json(asMember(caller));
    case "wrong_password":
      return problem(422, result, "That is not your current password.");
    case "throttled":
      return problem(429, result, "There were too many wrong passwords. Try again in 15 minutes.");
  }
});
