import { Markdown } from "@/components/agent-text/markdown";
import { Evidence } from "@/components/attachments/evidence";
import { Card } from "@/components/ui/card";
import { Section } from "@/components/ui/section";
import type { LastWords } from "@/lib/present/run-parts";
import type { Run } from "@/lib/protocol/runs";

const LONG = { chars: 700, lines: 14 };
const COMPARED_CHARS = 80;

const opening = (text: string) => text.replace(/\s+/g, " ").trim().replace(/…$/, "").slice(0, COMPARED_CHARS);

/** Cut by its height, since Markdown that is cut by its length may end inside a table or a fence. */
function LongText({ children }: { children: string }) {
  const text = <Markdown>{children}</Markdown>;
  if (children.length <= LONG.chars && children.split("\n").length <= LONG.lines) return text;
  return (
    <div className="group/long">
      <div className="mask-b-from-80% max-h-64 overflow-hidden group-has-open/long:mask-none group-has-open/long:max-h-none">
        {text}
      </div>
      <details className="-mb-3 open:hidden">
        <summary className="flex min-h-11 items-center text-muted text-sm underline underline-offset-2">
          Show all of it
        </summary>
      </details>
    </div>
  );
}

/** The agent's latest message, then what the run said as it stopped, if that is something else. */
export function AgentSays({ run, words: { text, evidence } }: { run: Run; words: LastWords }) {
  const ending = run.summary ?? run.idle?.message;
  const isRepeat = ending && text?.replace(/\s+/g, " ").includes(opening(ending));
  // Of two tellings of the same thing, one has been cut.
  const texts =
    isRepeat && text ? [ending.length > text.length ? ending : text] : [text, ending].flatMap((one) => one || []);
  if (texts.length + evidence.length === 0) return null;
  return (
    <Section title="The agent says">
      <Card className="space-y-3 py-3">
        {texts.map((one) => (
          <LongText key={one}>{one}</LongText>
        ))}
        {evidence.length > 0 && <Evidence entries={evidence} />}
      </Card>
    </Section>
  );
}
