import { NewProjectButton } from "@/components/projects/new-project-button";
import { ProjectList } from "@/components/projects/project-list";
import { EmptyState } from "@/components/ui/empty-state";
import { PageHeader } from "@/components/ui/page-header";
import { requirePerson } from "@/lib/access/require-person";
import { listProjects } from "@/lib/projects/list";

export const metadata = { title: "Projects" };

export default async function ProjectsPage() {
  await requirePerson("owner");
  const projects = await listProjects();
  return (
    <>
      <PageHeader
        title="Projects"
        description="Each has its own agent tokens, rules and limits."
        back={{ href: "/settings", label: "Settings" }}
        action={<NewProjectButton />}
      />
      {projects.length > 0 ? (
        <ProjectList projects={projects} />
      ) : (
        <EmptyState title="No projects">Make one, and then an agent token for it.</EmptyState>
      )}
    </>
  );
}
