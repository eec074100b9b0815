import { directiveOperations } from "@/lib/protocol/operations/directives";
import { sendDirective } from "@/lib/server/directives/send";
import { route } from "@/lib/server/http/route";
import { notFound, problem } from "@/lib/server/platform/problem";

export const POST = route(directiveOperations.sendDirective, async ({ ctx, params, body, writeId }) => {
  const result = await sendDirective(ctx, params.id, { ...body, key: body.key ?? writeId });
  switch (result.kind) {
    case "sent":
      return Response.json(result.directive, { status: 201 });
    case "repeated":
      return Response.json(result.directive);
    case "key_reused":
      return problem(409, result.kind, `This run was told something else under the key "${body.key}". Use a new key.`);
    case "run_finished":
      return problem(409, result.kind, "The run has finished, so nothing is left to receive this.");
    case "not_found":
      return notFound("run");
  }
});
