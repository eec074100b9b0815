import { settingsPagesFor } from "@/components/settings/pages";
import { SignOutButton } from "@/components/settings/sign-out-button";
import { Card, CardList, LinkRow } from "@/components/ui/card";
import { PageHeader } from "@/components/ui/page-header";
import { Section } from "@/components/ui/section";
import { requirePerson } from "@/lib/server/http/page-context";

const MAY = {
  viewer: "Viewer: you can see runs and requests, and change nothing.",
  reviewer: "Reviewer: you can decide requests and direct runs.",
  owner: "Owner: you can decide requests, direct runs and change settings.",
};

export default async function SettingsPage() {
  const ctx = await requirePerson();
  const person = ctx.caller;
  const pages = settingsPagesFor(person.role);
  const otherRoles = Object.values(person.projectRoles)
    .flatMap(({ project, role }) => (role && role !== person.role ? `In ${project} you are a ${role}.` : []))
    .sort();
  return (
    <>
      <PageHeader title="Settings" />
      {pages.length > 0 && (
        <CardList>
          {pages.map(({ href, title, about }) => (
            <LinkRow key={href} href={href}>
              <p className="font-semibold">{title}</p>
              <p className="text-muted text-sm">{about}</p>
            </LinkRow>
          ))}
        </CardList>
      )}
      <Section title="You">
        <Card className="flex flex-wrap items-center justify-between gap-3">
          <div>
            <p className="font-semibold">{person.email}</p>
            <p className="text-muted text-sm">{[MAY[person.role], ...otherRoles].join(" ")}</p>
          </div>
          <SignOutButton />
        </Card>
      </Section>
    </>
  );
}
