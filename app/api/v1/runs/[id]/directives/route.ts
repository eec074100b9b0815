import { sendDirective } from "@/lib/directives/send";
import { notFound, problem } from "@/lib/http/problem";
import { route } from "@/lib/http/route";
import { directiveOperations } from "@/lib/protocol/operations/directives";

export const POST = route(directiveOperations.sendDirective, async ({ caller, params, body }) => {
  const result = await sendDirective(caller, params.id, body);
  switch (result.kind) {
    case "sent":
      return Response.json(result.directive, { status: 201 });
    case "run_finished":
      return problem(409, result.kind, "The run has finished, so nothing is left to receive this.");
    case "not_found":
      return notFound("run");
  }
});
