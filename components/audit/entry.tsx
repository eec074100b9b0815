import { ChevronDown } from "lucide-react";
import { AgentText, Sentence, VerbatimText } from "@/components/agent-text/text";
import { ButtonLink } from "@/components/ui/button";
import { Row } from "@/components/ui/card";
import { CodeBlock } from "@/components/ui/code-block";
import { LocalTime } from "@/components/ui/local-time";
import { textAt } from "@/lib/present/audit-sentence";
import type { AuditItem } from "@/lib/protocol/audit";
import { clip } from "@/lib/text/format";
import { type Fact, factsOf } from "./facts";

/** An entry's text is cut, since a request may hold a megabyte and a page shows many entries. */
const MAX_CHARS = 4000;
const MAX_FACTS = 40;

function Facts({ title, facts }: { title: string; facts: Fact[] }) {
  const cut = facts.length > MAX_FACTS || facts.some(({ text }) => text.length > MAX_CHARS);
  return (
    <div>
      <h2 className="mb-1 font-semibold">{title}</h2>
      <dl className="space-y-1.5">
        {facts.slice(0, MAX_FACTS).map(({ label, text, code }) => (
          <div key={label}>
            <dt className="text-muted first-letter:uppercase">
              <AgentText max={200}>{label}</AgentText>
            </dt>
            <dd className="whitespace-pre-wrap">
              {code ? (
                <CodeBlock>
                  <VerbatimText>{clip(text, MAX_CHARS)}</VerbatimText>
                </CodeBlock>
              ) : (
                <AgentText max={MAX_CHARS}>{text}</AgentText>
              )}
            </dd>
          </div>
        ))}
      </dl>
      {cut && <p className="mt-1 text-warn">Shortened here. The export has all of it.</p>}
    </div>
  );
}

export function AuditEntry({ item }: { item: AuditItem }) {
  const email = textAt(item.detail, "by.email");
  return (
    <Row>
      <details className="group">
        <summary className="flex min-h-11 items-center justify-between gap-3">
          <span className="min-w-0">
            <span className="block">
              <Sentence>{item.summary}</Sentence>
            </span>
            <span className="block text-muted text-sm">
              <LocalTime at={item.at} /> · entry {item.seq}
            </span>
          </span>
          <ChevronDown aria-hidden className="size-4 text-edge group-open:rotate-180" />
        </summary>
        <div className="mt-3 space-y-3 text-sm">
          {!item.detail && (
            <p className="text-muted">
              The details are gone. Verifying an export shows whether they went with a deleted run.
            </p>
          )}
          {factsOf(item).map((group) => (
            <Facts key={group.title} {...group} />
          ))}
          {email && <p className="text-muted">Signed in as {email}</p>}
          <p className="font-mono text-muted text-xs">{item.hash}</p>
          {item.runId && <ButtonLink href={`/runs/${item.runId}`}>Open the run</ButtonLink>}
        </div>
      </details>
    </Row>
  );
}
