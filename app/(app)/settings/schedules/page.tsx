import { CalendarClock } from "lucide-react";
import { LapseCard } from "@/components/schedules/lapse-card";
import { ScheduleForm } from "@/components/schedules/schedule-form";
import { ScheduleRow } from "@/components/schedules/schedule-row";
import { CardList } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { PageHeader } from "@/components/ui/page-header";
import { Section } from "@/components/ui/section";
import { requirePerson } from "@/lib/access/require-person";
import { listProjects } from "@/lib/projects/list";
import { hasRole } from "@/lib/protocol/access";
import { LIMITS } from "@/lib/protocol/limits";
import { listOpenLapses } from "@/lib/schedules/lapses";
import { listSchedules } from "@/lib/schedules/manage";

export const metadata = { title: "Schedules" };

export default async function SchedulesPage() {
  const { role } = await requirePerson();
  const { items: schedules } = await listSchedules({ limit: LIMITS.pageMax });
  const { items: lapses } = await listOpenLapses({ limit: LIMITS.pageMax });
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
            <LapseCard key={lapse.id} lapse={lapse} mayDismiss={hasRole(role, "reviewer")} />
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
          <ScheduleForm projects={(await listProjects()).map(({ name }) => name)} />
        </Section>
      )}
    </>
  );
}
