import { Exact, Sentence } from "@/components/agent-text/text";
import { CardList, Row } from "@/components/ui/card";
import { LocalTime } from "@/components/ui/local-time";
import { Section } from "@/components/ui/section";
import type { Directive } from "@/lib/protocol/directives";
import type { Run } from "@/lib/protocol/runs";
import { clip, formatDuration } from "@/lib/protocol/text";
import { DirectiveLine } from "./directive-line";

/** What the run is doing or last said, and what people have told it. */
export function Latest({ run, directives, now }: { run: Run; directives: Directive[]; now: number }) {
  const words = run.summary ?? run.idle?.message ?? run.lastWords;
  const tools = run.state === "finished" ? [] : run.openTools;
  if (!words && !run.idle?.until && tools.length === 0 && directives.length === 0) return null;
  return (
    <Section title="Latest">
      <CardList>
        {tools.map(({ label, since }) => (
          <Row key={label + since} className="text-sm">
            Running{" "}
            <code className="font-mono text-[0.875em]">
              <Exact>{label}</Exact>
            </code>{" "}
            for {formatDuration(now - Date.parse(since))}
          </Row>
        ))}
        {words && (
          <Row>
            <p className="text-muted text-xs">In its own words</p>
            <p className="whitespace-pre-line">
              <Sentence>{clip(words, 600)}</Sentence>
            </p>
          </Row>
        )}
        {run.idle?.until && (
          <Row className="text-sm">
            It expects to go on at <LocalTime at={run.idle.until} />.
          </Row>
        )}
        {directives.map((directive) => (
          <Row key={directive.id}>
            <DirectiveLine directive={directive} max={600} />
          </Row>
        ))}
      </CardList>
    </Section>
  );
}
