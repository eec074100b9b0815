import { AcceptForm } from "@/components/people/accept-form";
import { ROLE_WORDS } from "@/components/people/roles";
import { ButtonLink } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { readInvitation } from "@/lib/access/invitations";

export const metadata = { title: "Invitation" };

export default async function InvitationPage({ params }: { params: Promise<{ link: string }> }) {
  const { link } = await params;
  const invitation = await readInvitation(link);
  return (
    <main className="mx-auto grid max-w-sm gap-4 px-4 py-12">
      <h1 className="font-bold text-2xl tracking-tight">Join Loopwatch</h1>
      {invitation ? (
        <>
          <div>
            <p>{invitation.invitedBy} invited you.</p>
            <p className="text-muted text-sm">
              {ROLE_WORDS[invitation.role].title}: {ROLE_WORDS[invitation.role].may.toLowerCase()}
            </p>
          </div>
          <Card>
            <AcceptForm link={link} email={invitation.email} />
          </Card>
        </>
      ) : (
        <EmptyState title="This invitation no longer works" action={<ButtonLink href="/sign-in">Sign in</ButtonLink>}>
          It was used or revoked, or has expired. If you have not joined yet, ask an owner for a new one.
        </EmptyState>
      )}
    </main>
  );
}
