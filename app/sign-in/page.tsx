import { redirect } from "next/navigation";
import { AccountForm } from "@/components/access/account-form";
import { PairingForm } from "@/components/access/pairing-form";
import { SignOnButton } from "@/components/access/sign-on-button";
import { StandalonePage } from "@/components/access/standalone-page";
import { Sentence } from "@/components/agent-text/text";
import { Disclosure } from "@/components/ui/disclosure";
import { localPath } from "@/lib/present/local-path";
import { asRefusal } from "@/lib/present/sign-on-refusal";
import { param, type SearchParams } from "@/lib/present/timeline-query";
import { hasPeople } from "@/lib/server/access/links";
import { anonymousPage, currentPerson } from "@/lib/server/http/page-context";

export default async function SignInPage({ searchParams }: { searchParams: Promise<SearchParams> }) {
  const query = await searchParams;
  const next = localPath(param(query.next));
  const ctx = await anonymousPage();
  const { oidc, passwords, publicUrl } = ctx.config;
  const refusal = oidc && asRefusal(param(query.error));
  // Going back to a sign-in that succeeded counts as an interrupted one, and is no news.
  if ((!refusal || refusal === "interrupted") && (await currentPerson())) redirect(next);
  if (!(await hasPeople(ctx))) {
    return (
      <StandalonePage
        title="Set up the owner first"
        footer={<Sentence>Lost the link? `loopwatch recover` on the server prints a new one.</Sentence>}
      >
        <p>Nobody has an account yet. Open the set-up link that the server printed in its terminal when it started.</p>
      </StandalonePage>
    );
  }
  const passwordForm = <AccountForm submit="Sign in" next={next} />;
  return (
    <StandalonePage title="Sign in" footer={<Sentence>Locked out? Run `loopwatch recover` on the server.</Sentence>}>
      {oidc && (
        <SignOnButton verb="Sign in" provider={oidc.label} publicUrl={publicUrl} next={next} refusal={refusal} />
      )}
      {!oidc && passwordForm}
      <div>
        {oidc && passwords && <Disclosure label="Use a password">{passwordForm}</Disclosure>}
        <Disclosure label="Use a pairing code">
          <PairingForm next={next} />
        </Disclosure>
      </div>
    </StandalonePage>
  );
}
