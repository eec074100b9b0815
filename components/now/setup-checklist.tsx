import { Circle, CircleCheck } from "lucide-react";
import { Sentence } from "@/components/agent-text/text";
import { CardList, LinkRow, Row } from "@/components/ui/card";
import { Section } from "@/components/ui/section";
import { WriteButton } from "@/components/ui/write-button";
import { CONNECTABLE, labelsOf } from "@/lib/harnesses/list";
import type { Checklist } from "@/lib/present/checklist";

const STEPS: { step: keyof Checklist; title: string; how: string; href?: string }[] = [
  {
    step: "agent",
    title: "Connect an agent",
    how: `One command for ${labelsOf(CONNECTABLE, "or")}.`,
    href: "/settings/connect",
  },
  {
    step: "check",
    title: "Add a check",
    how: 'In your repository, run `loopwatch checks add tests="npm test"`, then `loopwatch verify`.',
  },
  {
    step: "phone",
    title: "Pair a phone",
    how: "Run `loopwatch phone` on the server's machine.",
    href: "/settings/phone",
  },
  {
    step: "push",
    title: "Get a test push",
    how: "On the phone, turn on push and send a test.",
    href: "/settings/phone#push",
  },
];

function Step({ title, how, done }: { title: string; how: string; done: boolean }) {
  const Icon = done ? CircleCheck : Circle;
  return (
    <div className="flex gap-3">
      <Icon
        role="img"
        aria-label={done ? "Done" : "To do"}
        className={`mt-0.5 size-5 shrink-0 ${done ? "text-good" : "text-edge"}`}
      />
      <div className="min-w-0">
        <p className={done ? "text-muted" : "font-semibold"}>{title}</p>
        {!done && (
          <p className="text-muted text-sm">
            <Sentence>{how}</Sentence>
          </p>
        )}
      </div>
    </div>
  );
}

export function SetupChecklist({ checklist }: { checklist: Checklist }) {
  const count = STEPS.filter(({ step }) => checklist[step]).length;
  return (
    <Section
      title={`Set up: ${count} of ${STEPS.length} done`}
      aside={<WriteButton label="Hide" method="DELETE" path="/api/v1/me/checklist" />}
    >
      <CardList>
        {STEPS.map(({ step, href, title, how }) => {
          const content = <Step title={title} how={how} done={checklist[step]} />;
          return href && !checklist[step] ? (
            <LinkRow key={step} href={href}>
              {content}
            </LinkRow>
          ) : (
            <Row key={step}>{content}</Row>
          );
        })}
      </CardList>
    </Section>
  );
}
