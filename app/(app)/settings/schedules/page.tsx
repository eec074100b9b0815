import { CalendarClock } from "lucide-react";
import { LapseCard } from "@/components/schedules/lapse-card";
import { ScheduleForm } from "@/components/schedules/schedule-form";
import { ScheduleRow } from "@/components/schedules/schedule-row";
import { CardList } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { PageHeader } from "@/components/ui/page-header";
import { Section } from "@/components/ui/section";
import { LIMITS } from "@/lib/protocol/limits";
import { mayActIn } from "@/lib/server/context/project-roles";
import { requirePerson } from "@/lib/server/http/page-context";
import { projectChoices } from "@/lib/server/projects/list";
import { listOpenLapses } from "@/lib/server/schedules/lapses";
import { listSchedules } from "@/lib/server/schedules/manage";

export const metadata = { title: "Schedules" };

export default async function SchedulesPage() {
  const ctx = await requirePerson();
  const { role } = ctx.caller;
  const { items: schedules } = await listSchedules(ctx, { limit: LIMITS.pageMax });
  const { items: lapses } = await listOpenLapses(ctx, { limit: LIMITS.pageMax });
  return (
    <>
      <PageHeader
        title="Schedules"
        description="Loopwatch starts nothing. It tells you when an expected run does not start, or starts twice."
        back={{ href: "/settings", label: "Settings" }}
      />
      {lapses.length > 0 && (
        <Section title="Off schedule">
          {lapses.map((lapse) => (
            <LapseCard key={lapse.id} lapse={lapse} mayDismiss={mayActIn(ctx.caller, lapse.project)} />
          ))}
        </Section>
      )}
      <Section title="Expected">
        {schedules.length > 0 ? (
          <CardList>
            {schedules.map((schedule) => (
              <ScheduleRow key={schedule.id} schedule={schedule} mayRemove={role === "owner"} />
            ))}
          </CardList>
        ) : (
          <EmptyState icon={CalendarClock} title="No run is expected" />
        )}
      </Section>
      {role === "owner" && (
        <Section title="Add a schedule">
          <ScheduleForm projects={await projectChoices(ctx)} />
        </Section>
      )}
    </>
  );
}
