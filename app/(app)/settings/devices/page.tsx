import { DeviceList } from "@/components/devices/device-list";
import { ButtonLink } from "@/components/ui/button";
import { PageHeader } from "@/components/ui/page-header";
import { Section } from "@/components/ui/section";
import { listDevices } from "@/lib/server/devices/list";
import { requirePerson } from "@/lib/server/http/page-context";

export const metadata = { title: "Devices" };

export default async function DevicesPage() {
  const ctx = await requirePerson();
  const me = ctx.caller;
  const devices = await listDevices(ctx);
  const others = devices.filter(({ person }) => person.id !== me.id);
  return (
    <>
      <PageHeader
        title="Devices"
        description="A browser stays signed in until it goes unused for 30 days."
        back={{ href: "/settings", label: "Settings" }}
      />
      <Section title="Yours">
        <DeviceList devices={devices.filter(({ person }) => person.id === me.id)} />
        <ButtonLink href="/settings/phone">Pair a phone</ButtonLink>
      </Section>
      {others.length > 0 && (
        <Section title="Other people's">
          <DeviceList devices={others} withPeople />
        </Section>
      )}
    </>
  );
}
