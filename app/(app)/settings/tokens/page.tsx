import { NewTokenButton } from "@/components/tokens/new-token-button";
import { TokenList } from "@/components/tokens/token-list";
import { PageHeader } from "@/components/ui/page-header";
import { Section } from "@/components/ui/section";
import { requirePerson } from "@/lib/access/require-person";
import { listTokens } from "@/lib/access/tokens";
import { listProjects } from "@/lib/projects/list";

export const metadata = { title: "Tokens" };

export default async function TokensPage() {
  const me = await requirePerson();
  const [tokens, projects] = await Promise.all([listTokens(me), listProjects()]);
  return (
    <>
      <PageHeader title="Tokens" back={{ href: "/settings", label: "Settings" }} />
      {me.role === "owner" && (
        <Section title="Agent tokens">
          <p className="px-0.5 text-sm">An agent token reports and asks in one project. It can never decide.</p>
          <TokenList tokens={tokens.filter(({ project }) => project)} />
          {projects.length > 0 && <NewTokenButton projects={projects.map(({ name }) => name)} />}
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
