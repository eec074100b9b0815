import { AddDestinationButton } from "@/components/notify/add-destination-button";
import { DeliveryLog } from "@/components/notify/delivery-log";
import { DestinationFacts, DestinationRow } from "@/components/notify/destination-row";
import { PreferencesButton } from "@/components/notify/preferences-button";
import { PushSetup } from "@/components/notify/push-setup";
import { ButtonLink } from "@/components/ui/button";
import { Card, CardList } from "@/components/ui/card";
import { PageHeader } from "@/components/ui/page-header";
import { Section } from "@/components/ui/section";
import { requirePerson } from "@/lib/access/require-person";
import { listDeliveries } from "@/lib/notify/delivery-log";
import { listDestinations } from "@/lib/notify/destinations";
import { thisDevice } from "@/lib/notify/subscribe";
import { listProjects } from "@/lib/projects/list";
import type { Destination } from "@/lib/protocol/notify";

export const metadata = { title: "Notifications" };

const LOG_LINES = { first: 20, most: 500 };

function Destinations({ all, projects }: { all: Destination[]; projects: string[] }) {
  return (
    <CardList>
      {all.map((destination) => (
        <DestinationRow key={destination.id} destination={destination} projects={projects} />
      ))}
    </CardList>
  );
}

export default async function NotificationsPage({ searchParams }: { searchParams: Promise<{ log?: string }> }) {
  const me = await requirePerson();
  const longLog = (await searchParams).log === "long";
  const [[device], all, log, projectRows] = await Promise.all([
    listDestinations(thisDevice(me)),
    me.role === "owner" ? listDestinations() : [],
    listDeliveries(me, { limit: longLog ? LOG_LINES.most : LOG_LINES.first }),
    listProjects(),
  ]);
  const projects = projectRows.map(({ name }) => name);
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
          <Destinations all={channels} projects={projects} />
        ) : (
          <p className="px-0.5 text-sm">
            {me.role === "owner" ? "None yet. These work without HTTPS." : "Only an owner can see and set these."}
          </p>
        )}
        {me.role === "owner" && <AddDestinationButton />}
      </Section>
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
