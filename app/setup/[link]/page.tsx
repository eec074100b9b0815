import { AccountForm } from "@/components/access/account-form";
import { LinkForm } from "@/components/access/link-form";
import { StandalonePage } from "@/components/access/standalone-page";
import { Sentence } from "@/components/agent-text/text";
import { ButtonLink } from "@/components/ui/button";
import { MIN_PASSWORD_LENGTH } from "@/lib/protocol/access";
import { readLink } from "@/lib/server/access/links";
import { anonymousPage } from "@/lib/server/http/page-context";

export default async function SetupPage({ params }: { params: Promise<{ link: string }> }) {
  const { link } = await params;
  const ctx = await anonymousPage();
  const offer = await readLink(ctx, link);
  if (!offer) {
    return (
      <StandalonePage title="This link no longer works">
        <p>
          <Sentence>It was used already or has expired. `loopwatch recover` on the server makes a new one.</Sentence>
        </p>
        <ButtonLink href="/sign-in" className="w-full">
          Sign in
        </ButtonLink>
      </StandalonePage>
    );
  }
  const { oidc, passwords } = ctx.config;
  if (oidc && !passwords) {
    return offer.purpose === "recover" ? (
      <StandalonePage title="Get back in" footer={`Accounts here: ${offer.emails.join(", ")}`}>
        <p>Passwords are switched off, so this link signs you in by itself.</p>
        <LinkForm submit="Sign in" link={link} email={offer.emails[0]} />
      </StandalonePage>
    ) : (
      <StandalonePage title="Set up the owner">
        <p>Give the address of your {oidc.label} account. You will sign in with that from now on.</p>
        <LinkForm submit="Create account" link={link} />
      </StandalonePage>
    );
  }
  const choosing = { link, minLength: MIN_PASSWORD_LENGTH };
  if (offer.purpose === "recover") {
    return (
      <StandalonePage title="Choose a new password" footer={`Accounts here: ${offer.emails.join(", ")}`}>
        <AccountForm submit="Save and sign in" next="/" email={offer.emails[0]} choosing={choosing} />
      </StandalonePage>
    );
  }
  return (
    <StandalonePage
      title="Set up the owner"
      footer="The address is only your name for signing in. Loopwatch sends no email."
    >
      <AccountForm submit="Create account" next="/" choosing={choosing} />
    </StandalonePage>
  );
}
