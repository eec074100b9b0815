import { accessOperations } from "@/lib/protocol/operations/access";
import { type Changed, changeRole, removePerson } from "@/lib/server/access/people";
import { route } from "@/lib/server/http/route";
import { notFound, problem } from "@/lib/server/platform/problem";

function replyTo(result: Changed): Response {
  switch (result.kind) {
    case "done":
      return Response.json(result.person);
    case "last_owner":
      return problem(409, result.kind, "This is the only owner. Make someone else an owner first.");
    case "not_found":
      return notFound("person");
  }
}

export const PATCH = route(accessOperations.changeRole, async ({ ctx, params, body }) =>
  replyTo(await changeRole(ctx, params.id, body.role)),
);

export const DELETE = route(accessOperations.removePerson, async ({ ctx, params }) =>
  replyTo(await removePerson(ctx, params.id)),
);
