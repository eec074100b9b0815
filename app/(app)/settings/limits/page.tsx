import { LimitsForm } from "@/components/settings/limits-form";
import { Chips } from "@/components/ui/chips";
import { EmptyState } from "@/components/ui/empty-state";
import { PageHeader } from "@/components/ui/page-header";
import { Section } from "@/components/ui/section";
import { requirePerson } from "@/lib/access/require-person";
import { listProjects } from "@/lib/projects/list";
import { settingsOf } from "@/lib/projects/settings";
import { param, type SearchParams } from "@/lib/protocol/present/timeline-query";

export default async function LimitsPage({ searchParams }: { searchParams: Promise<SearchParams> }) {
  const canChange = (await requirePerson()).role === "owner";
  const projects = (await listProjects()).map(({ name }) => name);
  const project = [param((await searchParams).project), "default", projects[0]].find((name) =>
    projects.includes(name ?? ""),
  );
  const settings = project && (await settingsOf(project));
  const choices = projects.map((name) => ({
    href: `/settings/limits?project=${encodeURIComponent(name)}`,
    label: name,
    current: name === project,
  }));
  return (
    <>
      <PageHeader
        title="Limits"
        description="A run gets a warning at 80% of a limit. At the limit it pauses, and you are asked."
        back={{ href: "/settings", label: "Settings" }}
      />
      {choices.length > 1 && (
        <div className="-my-2">
          <Chips label="Project" choices={choices} />
        </div>
      )}
      {project && settings ? (
        <Section title={`In the project “${project}”`} aside={!canChange && "Only an owner can change these"}>
          <LimitsForm key={project} project={project} settings={settings} canChange={canChange} />
        </Section>
      ) : (
        <EmptyState title="There is no project">Limits belong to a project, which an owner can make.</EmptyState>
      )}
    </>
  );
}
