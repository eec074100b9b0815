import { ChartNoAxesColumn } from "lucide-react";
import { notFound } from "next/navigation";
import { Sentence } from "@/components/agent-text/text";
import { Causes } from "@/components/insights/causes";
import { Checks } from "@/components/insights/checks";
import { Filters } from "@/components/insights/filters";
import { Models } from "@/components/insights/models";
import { TimeChart } from "@/components/insights/time-chart";
import { EmptyState } from "@/components/ui/empty-state";
import { LocalTime } from "@/components/ui/local-time";
import { PageHeader } from "@/components/ui/page-header";
import { Section } from "@/components/ui/section";
import { requirePerson } from "@/lib/access/require-person";
import { readInsightsSparingly } from "@/lib/insights/read-sparingly";
import { listProjects } from "@/lib/projects/list";
import { hasRole } from "@/lib/protocol/access";
import { formatHours, insightsQuery } from "@/lib/protocol/insights";

export const metadata = { title: "Insights" };

export default async function InsightsPage({ searchParams }: { searchParams: Promise<unknown> }) {
  const person = await requirePerson();
  const query = insightsQuery.safeParse(await searchParams).data ?? insightsQuery.parse({});
  const projects = (await listProjects()).map(({ name }) => name);
  const insights =
    (query.project === undefined || projects.includes(query.project)) && (await readInsightsSparingly(query));
  if (!insights) notFound();
  const { time, causes, checks, tasks } = insights;
  const showProject = new Set([...causes, ...checks, ...tasks].map(({ project }) => project)).size > 1;
  return (
    <>
      <PageHeader
        above={
          <>
            Insights, as of <LocalTime at={insights.to} />
          </>
        }
        title={
          <span className="block max-w-3xl text-xl leading-snug">
            <Sentence>{insights.summary}</Sentence>
          </span>
        }
      />
      <Filters query={query} projects={projects} />
      <div className="grid gap-6 lg:grid-cols-2">
        <div className="min-w-0">
          {time ? (
            <Section title={`Where ${formatHours(time.totalMs)} went`}>
              <TimeChart insights={insights} time={time} />
            </Section>
          ) : (
            <EmptyState icon={ChartNoAxesColumn} title="Nothing to chart yet">
              Choose a longer period, or bring in past runs with <code className="font-mono">loopwatch import</code>.
            </EmptyState>
          )}
          {causes.length > 0 && (
            <Section title="What cost the most">
              <Causes causes={causes} showProject={showProject} mayMakeRules={hasRole(person.role, "reviewer")} />
            </Section>
          )}
        </div>
        <div className="min-w-0">
          <Section title="Checks">
            {checks.length > 0 ? (
              <Checks checks={checks} showProject={showProject} />
            ) : (
              <EmptyState title="No checks were reported">
                Report them with <code className="font-mono">loopwatch verify</code> to see which can be trusted.
              </EmptyState>
            )}
          </Section>
          <Section title="Models, by task" aside={tasks.length > 0 && "Medians of finished runs"}>
            {tasks.map((one) => (
              <Models key={JSON.stringify([one.project, one.task])} comparison={one} showProject={showProject} />
            ))}
            {tasks.length === 0 && (
              <EmptyState title="No finished run named its task">
                Models are compared on runs that report the same <code className="font-mono">task</code>.
              </EmptyState>
            )}
          </Section>
        </div>
      </div>
    </>
  );
}
