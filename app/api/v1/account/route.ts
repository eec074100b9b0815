import { redeemLink } from "@/lib/access/links";
import { problem } from "@/lib/http/problem";
import { route } from "@/lib/http/route";
import { accessOperations } from "@/lib/protocol/operations/access";

export const POST = route(accessOperations.setUpAccount, async ({ body }) => {
  const result = await redeemLink(body);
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
      return problem(422, result, "Nobody here has that email address.");
  }
});
