import { ChevronRight } from "lucide-react";
import { ActionView } from "@/components/agent-text/action-view";
import { Exact, OutsideLink, Sentence, Words } from "@/components/agent-text/text";
import { DecisionLabel, DecisionWords } from "@/components/history/decision-row";
import { ButtonLink } from "@/components/ui/button";
import { CardList, Row } from "@/components/ui/card";
import { CodeBlock } from "@/components/ui/code-block";
import { LocalTime } from "@/components/ui/local-time";
import { Section } from "@/components/ui/section";
import { StatusLabel } from "@/components/ui/status-label";
import { presentAction } from "@/lib/protocol/present/action";
import { fitsCard } from "@/lib/protocol/present/request";
import type { Effect, Settled } from "@/lib/protocol/present/run-parts";

function Doubt({ children }: { children: string | null }) {
  if (!children) return null;
  return (
    <span className="block text-sm">
      <StatusLabel tone="warn">
        <Words>{children}</Words>
      </StatusLabel>
    </span>
  );
}

function Decided({ request, shown, doubt }: Settled) {
  const action = request.action && presentAction(request.action);
  return (
    <details className="group/decision text-sm">
      <summary className="flex min-h-11 items-center gap-3 px-4 py-3 -outline-offset-2 hover:bg-page">
        <span className="min-w-0 flex-1">
          <span className="block font-semibold text-base">
            <Words max={200}>{request.title}</Words>
          </span>
          <DecisionLabel request={request} />
          <DecisionWords request={request} max={300} />
          <Doubt>{doubt}</Doubt>
          <span className="mt-0.5 block text-muted text-xs">
            <LocalTime at={request.closedAt ?? request.createdAt} />
          </span>
        </span>
        <ChevronRight aria-hidden className="size-4 text-edge transition-transform group-open/decision:rotate-90" />
      </summary>
      <div className="space-y-2 px-4 pb-3">
        {request.decision?.by.kind === "person" && <p className="text-muted text-xs">What they were shown</p>}
        {action && fitsCard(action) && <ActionView action={action} />}
        {request.context && (
          <p>
            <Words max={300}>{request.context}</Words>
          </p>
        )}
        {[...new Set(shown)].map((line) => (
          <p key={line} className="text-muted">
            <Sentence>{line}</Sentence>
          </p>
        ))}
        <ButtonLink href={`/requests/${request.id}`}>Open the whole request</ButtonLink>
      </div>
    </details>
  );
}

export function Decisions({ runId, decisions, more }: { runId: string; decisions: Settled[]; more: boolean }) {
  if (decisions.length === 0) return null;
  return (
    <Section title="Who decided what">
      <CardList>
        {decisions.map((one) => (
          <li key={one.request.id}>
            <Decided {...one} />
          </li>
        ))}
        {more && (
          <li className="px-4">
            <ButtonLink variant="quiet" href={`/history/decisions?runId=${runId}`}>
              All decisions of this run ›
            </ButtonLink>
          </li>
        )}
      </CardList>
    </Section>
  );
}

export function Effects({ effects, more }: { effects: Effect[]; more: boolean }) {
  if (effects.length === 0) return null;
  return (
    <Section title="What it changed in the world">
      <CardList>
        {effects.map(({ id, at, summary, url, commit, undo, doubt }) => (
          <Row key={id} className="space-y-1">
            <p>
              <Words max={500}>{summary}</Words>
            </p>
            <Doubt>{doubt}</Doubt>
            <p className="text-muted text-sm">
              <LocalTime at={at} /> <Words>{commit ? `· ${commit.slice(0, 7)}` : ""}</Words> {url && "· "}
              {url && <OutsideLink url={url} />}
              {undo ? " · to undo it:" : " · no undo was reported"}
            </p>
            {undo && (
              <CodeBlock copy={undo}>
                <Exact>{undo}</Exact>
              </CodeBlock>
            )}
          </Row>
        ))}
        {more && <Row className="text-muted text-sm">Earlier changes are in the report, under About this run.</Row>}
      </CardList>
    </Section>
  );
}
