import { AccountForm } from "@/components/access/account-form";
import { Doorway } from "@/components/access/doorway";
import { Sentence } from "@/components/agent-text/text";
import { ButtonLink } from "@/components/ui/button";
import { readLink } from "@/lib/access/links";
import { MIN_PASSWORD_LENGTH } from "@/lib/protocol/access";

export default async function SetupPage({ params }: { params: Promise<{ link: string }> }) {
  const { link } = await params;
  const offer = await readLink(link);
  if (!offer) {
    return (
      <Doorway title="This link no longer works">
        <p>
          <Sentence>It was used already or has expired. `loopwatch recover` on the server makes a new one.</Sentence>
        </p>
        <ButtonLink href="/sign-in" className="w-full">
          Sign in
        </ButtonLink>
      </Doorway>
    );
  }
  const choosing = { link, minLength: MIN_PASSWORD_LENGTH };
  if (offer.purpose === "recover") {
    return (
      <Doorway title="Choose a new password" footer={`Accounts here: ${offer.emails.join(", ")}`}>
        <AccountForm submit="Save and sign in" next="/" email={offer.emails[0]} choosing={choosing} />
      </Doorway>
    );
  }
  return (
    <Doorway title="Set up the owner" footer="The address is only your name for signing in. Loopwatch sends no email.">
      <AccountForm submit="Create account" next="/" choosing={choosing} />
    </Doorway>
  );
}
