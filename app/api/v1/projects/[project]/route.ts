import { notFound } from "@/lib/http/problem";
import { route } from "@/lib/http/route";
import { deleteProject } from "@/lib/projects/delete";
import { accessOperations } from "@/lib/protocol/operations/access";

export const DELETE = route(accessOperations.deleteProject, async ({ caller, params }) => {
  const deletedRuns = await deleteProject(caller, params.project);
  return deletedRuns === null ? notFound("project") : Response.json({ deletedRuns });
});
