import { settingsPagesFor } from "@/components/settings/pages";
import { SignOutButton } from "@/components/settings/sign-out-button";
import { Card, CardList, LinkRow } from "@/components/ui/card";
import { PageHeader } from "@/components/ui/page-header";
import { Section } from "@/components/ui/section";
import { requirePerson } from "@/lib/access/require-person";

const MAY = {
  viewer: "Viewer: you can see everything, and change nothing.",
  reviewer: "Reviewer: you can decide requests and direct runs.",
  owner: "Owner: you can decide requests, direct runs and change settings.",
};

export default async function SettingsPage() {
  const person = await requirePerson();
  const pages = settingsPagesFor(person.role);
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
            <p className="text-muted text-sm">{MAY[person.role]}</p>
          </div>
          <SignOutButton />
        </Card>
      </Section>
    </>
  );
}
