import { VerbatimText } from "@/components/agent-text/text";
import { CardList, Row } from "@/components/ui/card";
import { TimeSince } from "@/components/ui/clock";
import { LocalTime } from "@/components/ui/local-time";
import { Section } from "@/components/ui/section";
import { shortenPaths } from "@/lib/present/paths";
import type { Directive } from "@/lib/protocol/directives";
import type { AgentRequest } from "@/lib/protocol/requests";
import type { Run } from "@/lib/protocol/runs";
import { DirectiveLine } from "./directive-line";

interface Props {
  run: Run;
  pending: AgentRequest[];
  directives: Directive[];
  now: number;
}

/** What the run is doing, and what people have told it. */
export function UnderWay({ run, pending, directives, now }: Props) {
  // A call that waits for its approval has not begun to run.
  const tools = run.openTools.filter(({ call }) => !call || !pending.some((request) => request.call === call));
  // Work that was sent back has its receipts in the review bar.
  const told = directives.filter(({ review }) => !review);
  if (!run.idle?.until && tools.length + told.length === 0) return null;
  return (
    <Section title="Latest">
      <CardList>
        {tools.map(({ label, since }) => (
          <Row key={label + since} className="text-sm">
            Running{" "}
            <code className="font-mono text-[0.875em]">
              <VerbatimText>{shortenPaths(label, run)}</VerbatimText>
            </code>{" "}
            for <TimeSince at={since} now={now} />
          </Row>
        ))}
        {run.idle?.until && (
          <Row className="text-sm">
            {run.idle.exited ? "Its process has ended. It can be started again at" : "It expects to go on at"}{" "}
            <LocalTime at={run.idle.until} />.
          </Row>
        )}
        {told.map((directive) => (
          <Row key={directive.id}>
            <DirectiveLine directive={directive} max={600} />
          </Row>
        ))}
      </CardList>
    </Section>
  );
}
