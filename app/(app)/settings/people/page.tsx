import { InviteButton } from "@/components/people/invite-button";
import { InvitationList, PeopleList } from "@/components/people/lists";
import { PageHeader } from "@/components/ui/page-header";
import { Section } from "@/components/ui/section";
import { listInvitations } from "@/lib/access/invitations";
import { listPeople } from "@/lib/access/people";
import { requirePerson } from "@/lib/access/require-person";

export const metadata = { title: "People" };

export default async function PeoplePage() {
  const me = await requirePerson();
  const isOwner = me.role === "owner";
  const [people, invitations] = await Promise.all([listPeople(), isOwner ? listInvitations() : []]);
  return (
    <>
      <PageHeader
        title="People"
        description="A role holds in every project."
        back={{ href: "/settings", label: "Settings" }}
        action={isOwner && <InviteButton />}
      />
      <PeopleList people={people} me={me} />
      {invitations.length > 0 && (
        <Section title="Invited">
          <InvitationList invitations={invitations} />
        </Section>
      )}
    </>
  );
}
