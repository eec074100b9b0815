import { AddDestinationButton } from "@/components/notify/add-destination-button";
import { DeliveryLog } from "@/components/notify/delivery-log";
import { DestinationFacts, DestinationRow } from "@/components/notify/destination-row";
import { PreferencesButton } from "@/components/notify/preferences-button";
import { PushSetup } from "@/components/notify/push-setup";
import { SlackMemberForm } from "@/components/notify/slack-member-form";
import { ButtonLink } from "@/components/ui/button";
import { Card, CardList } from "@/components/ui/card";
import { PageHeader } from "@/components/ui/page-header";
import { Section } from "@/components/ui/section";
import { restrictedProjectsLine } from "@/lib/present/withheld-notices";
import type { ProjectSummary } from "@/lib/protocol/access";
import type { Destination } from "@/lib/protocol/notify";
import { listPeople } from "@/lib/server/access/people";
import { getSlackMemberId } from "@/lib/server/access/slack-member-id";
import { requirePerson } from "@/lib/server/http/page-context";
import { listDeliveries } from "@/lib/server/notify/delivery-log";
import { hasSlack, listDestinations } from "@/lib/server/notify/destinations";
import { thisDevice } from "@/lib/server/notify/subscribe";
import { listProjects, projectChoices } from "@/lib/server/projects/list";

export const metadata = { title: "Notifications" };

const LOG_LINES = { first: 20, most: 500 };

function Destinations({
  all,
  projects,
  summaries = [],
}: {
  all: Destination[];
  projects: string[];
  summaries?: ProjectSummary[];
}) {
  return (
    <CardList>
      {all.map((destination) => (
        <DestinationRow
          key={destination.id}
          destination={destination}
          projects={projects}
          note={restrictedProjectsLine(destination, summaries)}
        />
      ))}
    </CardList>
  );
}

export default async function NotificationsPage({ searchParams }: { searchParams: Promise<{ log?: string }> }) {
  const ctx = await requirePerson();
  const me = ctx.caller;
  const longLog = (await searchParams).log === "long";
  const [[device], all, log, projects, summaries, people, slack, slackMemberId] = await Promise.all([
    listDestinations(ctx, thisDevice(me)),
    me.role === "owner" ? listDestinations(ctx) : [],
    listDeliveries(ctx, { limit: longLog ? LOG_LINES.most : LOG_LINES.first }),
    projectChoices(ctx, { withDemo: true }),
    me.role === "owner" ? listProjects(ctx) : [],
    listPeople(ctx),
    hasSlack(ctx),
    getSlackMemberId(ctx),
  ]);
  const channels = all.filter(({ channel }) => channel !== "push");
  const otherDevices = all.filter(({ channel, id }) => channel === "push" && id !== device?.id);
  return (
    <>
      <PageHeader title="Notifications" back={{ href: "/settings", label: "Settings" }} />
      <Section title="This device">
        <Card className="grid grid-cols-1 gap-3">
          <PushSetup>
            {device && <PreferencesButton destination={device} path="/api/v1/me/push" projects={projects} />}
          </PushSetup>
          {device && <DestinationFacts destination={device} />}
        </Card>
      </Section>
      <Section title="ntfy, Slack and webhooks">
        {channels.length > 0 ? (
          <Destinations all={channels} projects={projects} summaries={summaries} />
        ) : (
          <p className="px-0.5 text-sm">
            {me.role === "owner" ? "None yet. These work without HTTPS." : "Only an owner can see and set these."}
          </p>
        )}
        {me.role === "owner" && <AddDestinationButton />}
      </Section>
      {((slack && people.length > 1) || slackMemberId) && (
        <Section title="Mentions in Slack">
          <Card>
            <SlackMemberForm memberId={slackMemberId} />
          </Card>
        </Section>
      )}
      {otherDevices.length > 0 && (
        <Section title="Other devices">
          <Destinations all={otherDevices} projects={projects} />
        </Section>
      )}
      <Section title="Delivery log">
        <DeliveryLog deliveries={log.items} />
        {log.next && !longLog && (
          <ButtonLink href="?log=long" scroll={false}>
            Show the last {LOG_LINES.most}
          </ButtonLink>
        )}
      </Section>
    </>
  );
}
