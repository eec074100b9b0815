import { accessOperations } from "@/lib/protocol/operations/access";
import { route } from "@/lib/server/http/route";
import { notFound } from "@/lib/server/platform/problem";
import { deleteProject } from "@/lib/server/retention/delete-project";
import { projectContents } from "@/lib/server/retention/project-contents";

export const DELETE = route(accessOperations.deleteProject, async ({ ctx, params }) => {
  const contents = (await projectContents(ctx, params.project)).get(params.project);
  const deletedRuns = await deleteProject(ctx, params.project);
  return deletedRuns === null ? notFound("project") : Response.json({ deletedRuns, ...contents });
});
