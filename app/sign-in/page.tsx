import { redirect } from "next/navigation";
import { AccountForm } from "@/components/access/account-form";
import { Doorway } from "@/components/access/doorway";
import { PairingForm } from "@/components/access/pairing-form";
import { Sentence } from "@/components/agent-text/text";
import { Disclosure } from "@/components/ui/disclosure";
import { hasPeople } from "@/lib/access/links";
import { currentPerson } from "@/lib/access/require-person";
import { localPath } from "@/lib/protocol/present/local-path";
import { param, type SearchParams } from "@/lib/protocol/present/timeline-query";

export default async function SignInPage({ searchParams }: { searchParams: Promise<SearchParams> }) {
  const next = localPath(param((await searchParams).next));
  if (await currentPerson()) redirect(next);
  if (!(await hasPeople())) {
    return (
      <Doorway
        title="Set up the owner first"
        footer={<Sentence>Lost the link? `loopwatch recover` on the server prints a new one.</Sentence>}
      >
        <p>Nobody has an account yet. Open the set-up link that the server printed in its terminal when it started.</p>
      </Doorway>
    );
  }
  return (
    <Doorway title="Sign in" footer={<Sentence>Locked out? Run `loopwatch recover` on the server.</Sentence>}>
      <AccountForm submit="Sign in" next={next} />
      <Disclosure label="Use a pairing code">
        <PairingForm next={next} />
      </Disclosure>
    </Doorway>
  );
}
