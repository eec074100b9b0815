import { SignOnButton } from "@/components/access/sign-on-button";
import { StandalonePage } from "@/components/access/standalone-page";
import { AcceptForm } from "@/components/people/accept-form";
import { ROLE_LABELS } from "@/components/people/roles";
import { ButtonLink } from "@/components/ui/button";
import { Disclosure } from "@/components/ui/disclosure";
import { readInvitation } from "@/lib/server/access/invitations";
import { anonymousPage } from "@/lib/server/http/page-context";

export const metadata = { title: "Invitation" };

export default async function InvitationPage({ params }: { params: Promise<{ link: string }> }) {
  const { link } = await params;
  const ctx = await anonymousPage();
  const invitation = await readInvitation(ctx, link);
  if (!invitation) {
    return (
      <StandalonePage title="This invitation no longer works">
        <p>It was used or revoked, or has expired. If you have not joined yet, ask an owner for a new one.</p>
        <ButtonLink href="/sign-in" className="w-full">
          Sign in
        </ButtonLink>
      </StandalonePage>
    );
  }
  const { title, may } = ROLE_LABELS[invitation.role];
  const { oidc, passwords, publicUrl } = ctx.config;
  const passwordForm = <AcceptForm link={link} email={invitation.email} />;
  return (
    <StandalonePage title="Join Loopwatch" footer={`${title}: ${may.toLowerCase()}`}>
      <p className="wrap-anywhere">
        {invitation.invitedBy} invited you{oidc && `, as ${invitation.email}`}.
      </p>
      {oidc ? (
        <SignOnButton verb="Join" provider={oidc.label} publicUrl={publicUrl} next="/" email={invitation.email} />
      ) : (
        passwordForm
      )}
      {oidc && passwords && <Disclosure label="Choose a password instead">{passwordForm}</Disclosure>}
    </StandalonePage>
  );
}
