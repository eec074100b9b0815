import { accessOperations } from "@/lib/protocol/operations/access";
import { redeemLink } from "@/lib/server/access/links";
import { route } from "@/lib/server/http/route";
import { problem, refusedField } from "@/lib/server/platform/problem";

export const POST = route(accessOperations.setUpAccount, async ({ ctx, body }) => {
  const result = await redeemLink(ctx, body);
  switch (result) {
    case "done":
      return Response.json({ email: body.email });
    case "bad_link":
      return problem(
        403,
        result,
        "This link was used already or has expired. `loopwatch recover` on the server makes a new one.",
      );
    case "unknown_email":
      throw refusedField(422, result, {
        field: "email",
        code: "unknown",
        message: "Nobody here has that email address.",
      });
  }
});
