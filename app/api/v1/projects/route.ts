import { accessOperations } from "@/lib/protocol/operations/access";
import { route } from "@/lib/server/http/route";
import { pageOfAll } from "@/lib/server/platform/paging";
import { refusedField } from "@/lib/server/platform/problem";
import { createProject } from "@/lib/server/projects/create";
import { listProjects } from "@/lib/server/projects/list";

export const GET = route(accessOperations.listProjects, async ({ ctx, query }) =>
  Response.json(pageOfAll(await listProjects(ctx), query)),
);

export const POST = route(accessOperations.createProject, async ({ ctx, body }) => {
  const project = await createProject(ctx, body.name);
  if (project) return Response.json(project, { status: 201 });
  throw refusedField(409, "name_taken", {
    field: "name",
    code: "taken",
    message: `There is a project called ${body.name} already. Choose another name.`,
  });
});
