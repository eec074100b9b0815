import { pageOfAll } from "@/lib/access/page-of-all";
import { problem } from "@/lib/http/problem";
import { route } from "@/lib/http/route";
import { createProject } from "@/lib/projects/create";
import { listProjects } from "@/lib/projects/list";
import { accessOperations } from "@/lib/protocol/operations/access";

export const GET = route(accessOperations.listProjects, async ({ query }) =>
  Response.json(pageOfAll(await listProjects(), query)),
);

export const POST = route(accessOperations.createProject, async ({ caller, body }) => {
  const project = await createProject(caller, body.name);
  if (project) return Response.json(project, { status: 201 });
  return problem(409, "name_taken", `There is a project called ${body.name} already. Choose another name.`);
});
