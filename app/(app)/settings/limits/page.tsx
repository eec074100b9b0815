import { LimitCannotHold } from "@/components/run/limit-cannot-hold";
import { LimitsForm } from "@/components/settings/limits-form";
import { Chips } from "@/components/ui/chips";
import { EmptyState } from "@/components/ui/empty-state";
import { PageHeader } from "@/components/ui/page-header";
import { Section } from "@/components/ui/section";
import { param, type SearchParams } from "@/lib/present/timeline-query";
import { budgetToday, spentLately } from "@/lib/server/budgets/today";
import { requirePerson } from "@/lib/server/http/page-context";
import { projectChoices } from "@/lib/server/projects/list";
import { settingsOf } from "@/lib/server/projects/settings";

export default async function LimitsPage({ searchParams }: { searchParams: Promise<SearchParams> }) {
  const ctx = await requirePerson();
  const canChange = ctx.caller.role === "owner";
  const projects = await projectChoices(ctx, { withDemo: true });
  const project = [param((await searchParams).project), projects[0]].find((name) => projects.includes(name ?? ""));
  const settings = project && (await settingsOf(ctx, project));
  const limitUsd = settings ? settings.limits.costUsd : undefined;
  const lately = project && limitUsd ? await spentLately(ctx, project) : null;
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
        <Section title={`In the project “${project}”`} aside={!canChange && "Set by an owner"}>
          {lately && <LimitCannotHold limitUsd={limitUsd} cost={lately} isOwner={canChange} />}
          <LimitsForm
            key={project}
            project={project}
            settings={settings}
            today={await budgetToday(ctx, project)}
            canChange={canChange}
          />
        </Section>
      ) : (
        <EmptyState title="There is no project">Limits belong to a project, which an owner can make.</EmptyState>
      )}
    </>
  );
}
