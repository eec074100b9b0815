import { Card, CardList, LinkRow } from "@/components/ui/card";
import { CodeBlock } from "@/components/ui/code-block";
import { Panes } from "@/components/ui/panes";
import { Section } from "@/components/ui/section";
import { WriteButton } from "@/components/ui/write-button";
import { CONNECTABLE, labelsOf } from "@/lib/harnesses/list";
import type { Checklist } from "@/lib/present/checklist";
import { hasRole, type Role } from "@/lib/protocol/access";
import { AskFromElsewhere } from "./ask-from-elsewhere";
import { SetupChecklist } from "./setup-checklist";

const ASK = 'loopwatch ask "Can you see this?"';
const LOOP = 'loopwatch loop --check tests="npm test" -- YOUR_AGENT_COMMAND';

interface Props {
  viewerRole: Role;
  project: string | undefined;
  checklist: Checklist | null;
}

/** The Now screen before any agent has reported. */
export function Welcome({ viewerRole, project, checklist }: Props) {
  const demo = hasRole(viewerRole, "reviewer") && (
    <Section title="Look around first">
      <Card className="grid gap-3">
        <p>
          Scripted agents work, get stuck and really wait for your answer. They live in a project of their own, which
          one tap removes.
        </p>
        <WriteButton variant="primary" label="Play the demo" method="POST" path="/api/v1/demo/play" />
      </Card>
    </Section>
  );
  const connect = (
    <>
      {!checklist && (
        <Section title="Connect your agent">
          <CardList>
            <LinkRow href="/settings/connect">
              <p className="font-semibold">{labelsOf(CONNECTABLE, "or")}</p>
              <p className="text-muted text-sm">One command. You start it as you do now.</p>
            </LinkRow>
          </CardList>
        </Section>
      )}
      <Section title="Any other agent, on the server's machine">
        <Card className="space-y-2.5">
          <p>Paste this into a terminal. It waits until you answer here.</p>
          <CodeBlock copy={ASK}>{ASK}</CodeBlock>
          <p>Then run your own agent until its checks pass.</p>
          <CodeBlock copy={LOOP}>{LOOP}</CodeBlock>
          <p className="text-muted text-sm">
            Command not found? In Loopwatch's folder, put <code className="font-mono text-ink">npx</code> in front.
          </p>
        </Card>
      </Section>
      <Section title="Or on another machine">
        <Card className="grid gap-2.5">
          <p>
            It needs this server's address and an agent token
            {viewerRole === "owner" ? "." : ", which an owner can make."}
          </p>
          {viewerRole === "owner" && project && <AskFromElsewhere project={project} />}
        </Card>
      </Section>
    </>
  );
  const main = (
    <>
      {checklist && <SetupChecklist checklist={checklist} />}
      {demo}
    </>
  );
  return <Panes main={main} side={connect} />;
}
