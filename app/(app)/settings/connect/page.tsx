import { Sentence, Words } from "@/components/agent-text/text";
import { ConnectElsewhere } from "@/components/settings/connect-elsewhere";
import { Card, CardList, Row } from "@/components/ui/card";
import { Chips } from "@/components/ui/chips";
import { CodeBlock } from "@/components/ui/code-block";
import { Notice } from "@/components/ui/notice";
import { PageHeader } from "@/components/ui/page-header";
import { Section } from "@/components/ui/section";
import { requirePerson } from "@/lib/access/require-person";
import { HARNESS_NAMES, type HarnessName } from "@/lib/harnesses/hooks/adapter";
import { ADAPTERS } from "@/lib/harnesses/hooks/all";
import { listHosts } from "@/lib/hosts/read";
import { listProjects } from "@/lib/projects/list";
import { hostName, hostState } from "@/lib/protocol/present/away";
import { param, type SearchParams } from "@/lib/protocol/present/timeline-query";

const AFTERWARDS: Record<HarnessName, string> = {
  "claude-code": "Start Claude Code as you always do. Answer its prompts here or at the terminal.",
  codex: "Start `codex`, type `/hooks` and trust Loopwatch's hooks. Its prompts can be answered here while Away is on.",
  opencode: "Start OpenCode as you always do. Answer its prompts here or at the terminal.",
  gemini:
    "Start Gemini CLI as you always do. No hook can answer its own prompts: to approve from here, connect with `--gate`, start it with `--approval-mode yolo`, and switch Away on.",
};

const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/;

export default async function ConnectPage({ searchParams }: { searchParams: Promise<SearchParams> }) {
  const { role, baseUrl } = await requirePerson();
  const chosen = param((await searchParams).harness);
  const harness = HARNESS_NAMES.find((name) => name === chosen) ?? HARNESS_NAMES[0];
  const [hosts, allProjects] = await Promise.all([listHosts(), listProjects()]);
  const projects = allProjects.filter(({ demo }) => !demo).map(({ name }) => name);
  const here = `loopwatch connect ${harness}`;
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
          choices={HARNESS_NAMES.map((name) => ({
            href: `/settings/connect?harness=${name}`,
            label: ADAPTERS[name].label.replace(" CLI", ""),
            current: name === harness,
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
              <Sentence>{`Start the server with \`--host 0.0.0.0\` or \`--public-url\`, and use that address in place of \`${baseUrl}\`.`}</Sentence>
            </Notice>
          )}
          {role === "owner" && projects.length > 0 ? (
            <ConnectElsewhere command={elsewhere} projects={projects} />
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
            <Sentence>{AFTERWARDS[harness]}</Sentence>
          </p>
          <p>If nothing arrives, this names what is wrong:</p>
          <CodeBlock copy="loopwatch doctor">loopwatch doctor</CodeBlock>
        </Card>
      </Section>
      <Section title="Connected machines">
        <CardList>
          {hosts.length === 0 && <Row className="text-muted">None yet. One appears here as soon as it connects.</Row>}
          {hosts.map((host) => (
            <Row key={host.id}>
              <p className="font-semibold">
                <Words>{hostName(host, hosts)}</Words>
              </p>
              <p className="text-muted text-sm">{hostState(host)}</p>
            </Row>
          ))}
        </CardList>
      </Section>
    </>
  );
}
