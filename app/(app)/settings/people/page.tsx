import { InviteButton } from "@/components/people/invite-button";
import { InvitationList, PeopleList } from "@/components/people/lists";
import { PageHeader } from "@/components/ui/page-header";
import { Section } from "@/components/ui/section";
import { linkedPeople } from "@/lib/server/access/identities";
import { listInvitations } from "@/lib/server/access/invitations";
import { listPeople } from "@/lib/server/access/people";
import { requirePerson } from "@/lib/server/http/page-context";

export const metadata = { title: "People" };

export default async function PeoplePage() {
  const ctx = await requirePerson();
  const me = ctx.caller;
  const isOwner = me.role === "owner";
  const [people, invitations] = await Promise.all([listPeople(ctx), isOwner ? listInvitations(ctx) : []]);
  const linked = isOwner && ctx.config.oidc ? await linkedPeople(ctx) : [];
  return (
    <>
      <PageHeader
        title="People"
        description="A role holds in every project, unless an owner sets its access otherwise."
        back={{ href: "/settings", label: "Settings" }}
        action={isOwner && <InviteButton provider={ctx.config.oidc?.label} />}
      />
      <PeopleList people={people} me={me} linked={linked} />
      {invitations.length > 0 && (
        <Section title="Invited">
          <InvitationList invitations={invitations} />
        </Section>
      )}
    </>
  );
}
