import { ChartNoAxesColumn } from "lucide-react";
import { cookies } from "next/headers";
import { notFound } from "next/navigation";
import { Sentence } from "@/components/agent-text/text";
import { Alarms } from "@/components/insights/alarms";
import { Causes } from "@/components/insights/causes";
import { Checks } from "@/components/insights/checks";
import { Filters } from "@/components/insights/filters";
import { Models } from "@/components/insights/models";
import { Reviews } from "@/components/insights/reviews";
import { Spend } from "@/components/insights/spend";
import { TimeChart } from "@/components/insights/time-chart";
import { FollowTimeZone } from "@/components/shell/remember-time-zone";
import { EmptyState } from "@/components/ui/empty-state";
import { LocalTime } from "@/components/ui/local-time";
import { PageHeader } from "@/components/ui/page-header";
import { Section } from "@/components/ui/section";
import { hasRole } from "@/lib/protocol/access";
import { insightsQuery } from "@/lib/protocol/insights";
import { mayMakeRulesIn } from "@/lib/server/context/project-roles";
import { requirePerson } from "@/lib/server/http/page-context";
import { readInsightsCached } from "@/lib/server/insights/read-cached";
import { listProjects } from "@/lib/server/projects/list";
import { formatHours } from "@/lib/text/format";
import { isTimeZone, TIME_ZONE_COOKIE } from "@/lib/values/time-zone";

export const metadata = { title: "Insights" };

export default async function InsightsPage({ searchParams }: { searchParams: Promise<unknown> }) {
  const ctx = await requirePerson();
  const person = ctx.caller;
  const browserZone = (await cookies()).get(TIME_ZONE_COOKIE)?.value;
  const query = {
    ...(insightsQuery.omit({ timeZone: true }).safeParse(await searchParams).data ?? insightsQuery.parse({})),
    timeZone: browserZone && isTimeZone(browserZone) ? browserZone : undefined,
  };
  const summaries = await listProjects(ctx);
  const projects = summaries.map(({ name }) => name);
  const insights =
    (query.project === undefined || projects.includes(query.project)) && (await readInsightsCached(ctx, query));
  if (!insights) notFound();
  const { time, spend, causes, checks, tasks, reviews, alarms } = insights;
  const inView = summaries.filter(({ name }) => name === (query.project ?? name));
  const hasAlarms = alarms.kinds.length + alarms.missed > 0 || inView.some(({ warnOnly }) => warnOnly?.length);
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
      <FollowTimeZone requested={browserZone} />
      <Filters query={query} projects={projects} />
      {spend && (
        <div className="mb-6">
          <Section title="Spend">
            <Spend insights={insights} spend={spend} days={query.days} isOwner={hasRole(person.role, "owner")} />
          </Section>
        </div>
      )}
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
            <Section title="What took the most time">
              <Causes causes={causes} showProject={showProject} mayMakeRules={(name) => mayMakeRulesIn(person, name)} />
            </Section>
          )}
        </div>
        <div className="min-w-0">
          {reviews.length > 0 && (
            <Section title="Reviews">
              <Reviews records={reviews} />
            </Section>
          )}
          {hasAlarms && (
            <Section title="Were the alarms right?" aside="All kept runs">
              <Alarms alarms={alarms} projects={inView} isOwner={hasRole(person.role, "owner")} />
            </Section>
          )}
          <Section title="Checks">
            {checks.length > 0 ? (
              <Checks checks={checks} showProject={showProject} />
            ) : (
              <EmptyState title="No checks were reported">
                Add one with <code className="font-mono">loopwatch checks add</code> to see which can be trusted.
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
