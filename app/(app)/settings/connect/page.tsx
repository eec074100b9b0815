import { notFound } from "next/navigation";
import { AgentText, Sentence } from "@/components/agent-text/text";
import { AssignButton } from "@/components/owners/assign-button";
import { ConnectElsewhere } from "@/components/settings/connect-elsewhere";
import { Card, CardList, Row } from "@/components/ui/card";
import { Chips } from "@/components/ui/chips";
import { CodeBlock } from "@/components/ui/code-block";
import { ConfirmButton } from "@/components/ui/confirm-button";
import { ItemRow } from "@/components/ui/item-row";
import { Notice } from "@/components/ui/notice";
import { PageHeader } from "@/components/ui/page-header";
import { Section } from "@/components/ui/section";
import { CONNECTABLE, findConnectable } from "@/lib/harnesses/list";
import { hostName, hostState } from "@/lib/present/away";
import { param, type SearchParams } from "@/lib/present/timeline-query";
import { listTokens } from "@/lib/server/access/tokens";
import { listHosts } from "@/lib/server/hosts/read";
import { requirePerson } from "@/lib/server/http/page-context";
import { possibleOwners } from "@/lib/server/owners/choices";
import { projectChoices } from "@/lib/server/projects/list";

const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/;

export default async function ConnectPage({ searchParams }: { searchParams: Promise<SearchParams> }) {
  const ctx = await requirePerson();
  const { role, baseUrl } = ctx.caller;
  const chosen = param((await searchParams).harness);
  const harness = findConnectable(chosen) ?? CONNECTABLE[0] ?? notFound();
  const [hosts, projects, tokens, people] = await Promise.all([
    listHosts(ctx),
    projectChoices(ctx),
    listTokens(ctx),
    possibleOwners(ctx),
  ]);
  const here = `loopwatch connect ${harness.name}`;
  const elsewhere = `${here} --url ${baseUrl} --token`;
  return (
    <>
      <PageHeader
        title="Connect an agent"
        description="One command adds Loopwatch's hooks to its settings, and keeps the rest."
        back={{ href: "/settings", label: "Settings" }}
      />
      <div className="-my-2">
        <Chips
          label="Agent"
          choices={CONNECTABLE.map(({ name, label, shortLabel }) => ({
            href: `/settings/connect?harness=${name}`,
            label: shortLabel ?? label,
            current: name === harness.name,
          }))}
        />
      </div>
      <Section title="On the server's machine">
        <Card className="grid gap-2.5">
          <CodeBlock copy={here}>{here}</CodeBlock>
          <p className="text-muted text-sm">
            <Sentence>Add `--here` for one repository only. In a checkout of Loopwatch, put `npx` in front.</Sentence>
          </p>
        </Card>
      </Section>
      <Section title="Or on another machine">
        <Card className="grid gap-2.5">
          <p>Install Loopwatch there too. The command then needs this server's address and an agent token.</p>
          {LOOPBACK.test(new URL(baseUrl).hostname) && (
            <Notice tone="warn" title="Other machines cannot reach this address">
              <Sentence>{`Run \`loopwatch phone\` or start the server with \`--host 0.0.0.0\`, and use that address in place of \`${baseUrl}\`.`}</Sentence>
            </Notice>
          )}
          {role === "owner" && projects.length > 0 ? (
            <ConnectElsewhere
              command={elsewhere}
              projects={projects}
              people={people}
              tokenNames={tokens.map(({ name }) => name)}
            />
          ) : (
            <>
              <CodeBlock copy={`${elsewhere} TOKEN`}>{`${elsewhere} TOKEN`}</CodeBlock>
              <p className="text-muted text-sm">An owner makes the token, for one of the projects.</p>
            </>
          )}
        </Card>
      </Section>
      <Section title="Then">
        <Card className="grid gap-2.5">
          <p>
            <Sentence>{harness.afterConnecting}</Sentence>
          </p>
          <p>If nothing arrives, this names what is wrong:</p>
          <CodeBlock copy="loopwatch doctor">loopwatch doctor</CodeBlock>
        </Card>
      </Section>
      <Section title="Connected machines">
        <CardList>
          {hosts.length === 0 && <Row className="text-muted">None yet. One appears here as soon as it connects.</Row>}
          {hosts.map((host) => (
            <ItemRow
              key={host.id}
              name={<AgentText>{hostName(host, hosts)}</AgentText>}
              action={
                role === "owner" && (
                  <div className="flex flex-col gap-1.5">
                    <AssignButton
                      name={hostName(host, hosts)}
                      path={`/api/v1/hosts/${host.id}`}
                      people={people}
                      current={host.ownerBy === "host" ? host.owner?.id : undefined}
                      none="Whoever has its token"
                    />
                    <ConfirmButton
                      label="Remove"
                      title={`Remove ${hostName(host, hosts)}?`}
                      confirm="Remove the machine"
                      call={{ method: "DELETE", path: `/api/v1/hosts/${host.id}` }}
                    >
                      Its Away settings go, and its runs stay. It comes back if an agent there is used again: to shut it
                      out, revoke its token.
                    </ConfirmButton>
                  </div>
                )
              }
            >
              {host.owner && (
                <p>
                  Belongs to {host.owner.name}
                  {host.ownerBy === "token" && ", by its token"}
                </p>
              )}
              {hostState(host)}
            </ItemRow>
          ))}
        </CardList>
      </Section>
    </>
  );
}
