import { Doorway } from "@/components/access/doorway";
import { AcceptForm } from "@/components/people/accept-form";
import { ROLE_WORDS } from "@/components/people/roles";
import { ButtonLink } from "@/components/ui/button";
import { readInvitation } from "@/lib/access/invitations";

export const metadata = { title: "Invitation" };

export default async function InvitationPage({ params }: { params: Promise<{ link: string }> }) {
  const { link } = await params;
  const invitation = await readInvitation(link);
  if (!invitation) {
    return (
      <Doorway title="This invitation no longer works">
        <p>It was used or revoked, or has expired. If you have not joined yet, ask an owner for a new one.</p>
        <ButtonLink href="/sign-in" className="w-full">
          Sign in
        </ButtonLink>
      </Doorway>
    );
  }
  const { title, may } = ROLE_WORDS[invitation.role];
  return (
    <Doorway title="Join Loopwatch" footer={`${title}: ${may.toLowerCase()}`}>
      <p>{invitation.invitedBy} invited you.</p>
      <AcceptForm link={link} email={invitation.email} />
    </Doorway>
  );
}
