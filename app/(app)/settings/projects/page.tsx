import { NewProjectButton } from "@/components/projects/new-project-button";
import { ProjectList } from "@/components/projects/project-list";
import { EmptyState } from "@/components/ui/empty-state";
import { PageHeader } from "@/components/ui/page-header";
import { listPeople } from "@/lib/server/access/people";
import { requirePerson } from "@/lib/server/http/page-context";
import { listDestinations } from "@/lib/server/notify/destinations";
import { listProjects } from "@/lib/server/projects/list";
import { selectMembers } from "@/lib/server/projects/members";
import { projectContents } from "@/lib/server/retention/project-contents";

export const metadata = { title: "Projects" };

export default async function ProjectsPage() {
  const ctx = await requirePerson("owner");
  const [summaries, contentsByName, people, members, destinations] = await Promise.all([
    listProjects(ctx),
    projectContents(ctx),
    listPeople(ctx),
    selectMembers(ctx),
    listDestinations(ctx),
  ]);
  const projects = summaries.flatMap((project) => {
    const contents = contentsByName.get(project.name);
    return contents ? [{ project, contents }] : [];
  });
  return (
    <>
      <PageHeader
        title="Projects"
        description="Each has its own agent tokens, rules and limits."
        back={{ href: "/settings", label: "Settings" }}
        action={<NewProjectButton />}
      />
      {projects.length > 0 ? (
        <ProjectList people={people} members={members} destinations={destinations} projects={projects} />
      ) : (
        <EmptyState title="No projects">Make one, and then an agent token for it.</EmptyState>
      )}
    </>
  );
}
