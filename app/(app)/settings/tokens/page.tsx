import { NewTokenButton } from "@/components/tokens/new-token-button";
import { TokenList } from "@/components/tokens/token-list";
import { PageHeader } from "@/components/ui/page-header";
import { Section } from "@/components/ui/section";
import { listTokens } from "@/lib/server/access/tokens";
import { requirePerson } from "@/lib/server/http/page-context";
import { possibleOwners } from "@/lib/server/owners/choices";
import { projectChoices } from "@/lib/server/projects/list";

export const metadata = { title: "Tokens" };

export default async function TokensPage() {
  const ctx = await requirePerson();
  const me = ctx.caller;
  const [tokens, projects, people] = await Promise.all([listTokens(ctx), projectChoices(ctx), possibleOwners(ctx)]);
  return (
    <>
      <PageHeader title="Tokens" back={{ href: "/settings", label: "Settings" }} />
      {me.role === "owner" && (
        <Section title="Agent tokens">
          <p className="px-0.5 text-sm">An agent token reports and asks in one project. It can never decide.</p>
          <TokenList tokens={tokens.filter(({ project }) => project)} people={people} />
          {projects.length > 0 && <NewTokenButton projects={projects} people={people} />}
        </Section>
      )}
      <Section title="Personal tokens">
        <p className="px-0.5 text-sm">A personal token acts as its person, in scripts. Never give one to an agent.</p>
        <TokenList tokens={tokens.filter(({ person }) => person)} />
        <NewTokenButton />
      </Section>
    </>
  );
}
