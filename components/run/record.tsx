import { ChevronRight } from "lucide-react";
import { ActionView } from "@/components/agent-text/action-view";
import { AgentText, ExternalLink, Sentence, VerbatimText } from "@/components/agent-text/text";
import { DecisionEdit, DecisionLabel, DecisionText } from "@/components/history/decision-row";
import { ButtonLink } from "@/components/ui/button";
import { CardList, Row } from "@/components/ui/card";
import { CodeBlock } from "@/components/ui/code-block";
import { Fold } from "@/components/ui/fold";
import { LocalTime } from "@/components/ui/local-time";
import { Section } from "@/components/ui/section";
import { StatusLabel } from "@/components/ui/status-label";
import { presentAction } from "@/lib/present/action";
import { editedAction } from "@/lib/present/approved-edit";
import { fitsCard } from "@/lib/present/request";
import type { DecisionRecord, Effect } from "@/lib/present/run-parts";
import { EventTime } from "./event-time";

function CommitWarning({ children }: { children: string | null }) {
  if (!children) return null;
  return (
    <span className="block text-sm">
      <StatusLabel tone="warn">
        <AgentText>{children}</AgentText>
      </StatusLabel>
    </span>
  );
}

function DecisionDetails({ request, shown, commitWarning }: DecisionRecord) {
  const action = request.action && presentAction(request.action);
  const edited = editedAction(request);
  const approved = edited && presentAction(edited);
  return (
    <details className="group/decision text-sm">
      <summary className="flex min-h-11 items-center gap-3 px-4 py-3 -outline-offset-2 hover:bg-page">
        <span className="min-w-0 flex-1">
          <span className="block font-semibold text-base">
            <AgentText max={200}>{request.title}</AgentText>
          </span>
          <DecisionLabel request={request} />
          <DecisionEdit request={request} />
          <DecisionText request={request} max={300} />
          <CommitWarning>{commitWarning}</CommitWarning>
          <span className="mt-0.5 block text-muted text-xs">
            <LocalTime at={request.closedAt ?? request.createdAt} />
          </span>
        </span>
        <ChevronRight aria-hidden className="size-4 text-edge transition-transform group-open/decision:rotate-90" />
      </summary>
      <div className="space-y-2 px-4 pb-3">
        {approved && fitsCard(approved) && (
          <>
            <p className="text-muted text-xs">What they approved</p>
            <ActionView action={approved} />
          </>
        )}
        {request.decision?.by.kind === "person" && (
          <p className="text-muted text-xs">What they were shown{edited && ", before their edit"}</p>
        )}
        {action && fitsCard(action) && <ActionView action={action} />}
        {request.context && (
          <p>
            <AgentText max={300}>{request.context}</AgentText>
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

export function Decisions({ runId, decisions, more }: { runId: string; decisions: DecisionRecord[]; more: boolean }) {
  if (decisions.length === 0) return null;
  return (
    <Fold label="Decisions" aside={`${decisions.length}${more ? "+" : ""}`}>
      <ul className="divide-y divide-line">
        {decisions.map((one) => (
          <li key={one.request.id}>
            <DecisionDetails {...one} />
          </li>
        ))}
        {more && (
          <li className="px-4">
            <ButtonLink variant="quiet" href={`/history/decisions?runId=${runId}`}>
              All decisions of this run ›
            </ButtonLink>
          </li>
        )}{" "}
      </ul>
    </Fold>
  );
}

export function Effects({ title, effects, more }: { title: string; effects: Effect[]; more: boolean }) {
  if (effects.length === 0) return null;
  return (
    <Section title={title}>
      <CardList>
        {effects.map(({ id, at, summary, url, commit, undo, commitWarning }) => (
          <Row key={id} className="space-y-1">
            <p>
              <AgentText max={500}>{summary}</AgentText>
            </p>
            <CommitWarning>{commitWarning}</CommitWarning>
            <p className="text-muted text-sm">
              <EventTime at={at} /> <AgentText>{commit ? `· ${commit.slice(0, 7)}` : ""}</AgentText> {url && "· "}
              {url && <ExternalLink url={url} />}
              {undo && " · to undo it:"}
            </p>
            {undo && (
              <CodeBlock copy={undo}>
                <VerbatimText>{undo}</VerbatimText>
              </CodeBlock>
            )}
          </Row>
        ))}
        {more && <Row className="text-muted text-sm">Earlier changes are in the report, under Details.</Row>}
      </CardList>
    </Section>
  );
}
