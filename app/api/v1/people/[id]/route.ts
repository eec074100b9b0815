import { type Changed, changeRole, removePerson } from "@/lib/access/people";
import { notFound, problem } from "@/lib/http/problem";
import { route } from "@/lib/http/route";
import { accessOperations } from "@/lib/protocol/operations/access";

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

export const PATCH = route(accessOperations.changeRole, async ({ caller, params, body }) =>
  replyTo(await changeRole(caller, params.id, body.role)),
);

export const DELETE = route(accessOperations.removePerson, async ({ caller, params }) =>
  replyTo(await removePerson(caller, params.id)),
);
