import { Check, Clock, X } from "lucide-react";
import { AgentText, Sentence, VerbatimText } from "@/components/agent-text/text";
import { CardList, LinkRow, Row } from "@/components/ui/card";
import { Ago } from "@/components/ui/clock";
import { CodeBlock } from "@/components/ui/code-block";
import { Section } from "@/components/ui/section";
import { StatusLabel } from "@/components/ui/status-label";
import { addCheckCommand } from "@/lib/present/commands";
import { type CheckLine, proofOf } from "@/lib/present/proof";
import { progressLine, type RunLine } from "@/lib/present/run";
import type { ClaimList } from "@/lib/present/run-parts";
import { tabLink } from "@/lib/present/run-tabs";
import type { Run, Verdict } from "@/lib/protocol/runs";
import { plural } from "@/lib/text/format";
import { Chart } from "./chart";
import { ClaimCounts } from "./claims";
import { RunLines } from "./run-lines";

const SHOWN = { checks: 6, failing: 3 };

function CheckRow({ href, check: { name, tone, passed, result, failing } }: { href: string; check: CheckLine }) {
  const more = failing.length > SHOWN.failing ? `, and ${failing.length - SHOWN.failing} more` : "";
  return (
    <LinkRow href={href} aside={<span className="max-w-[55%] text-right text-muted text-sm">{result}</span>}>
      <StatusLabel tone={tone} icon={passed ? Check : tone === "bad" ? X : undefined}>
        <AgentText max={80}>{name}</AgentText>
      </StatusLabel>
      {failing.length > 0 && (
        <p className="line-clamp-3 text-muted text-sm">
          <AgentText max={400}>{failing.slice(0, SHOWN.failing).join(", ") + more}</AgentText>
        </p>
      )}
    </LinkRow>
  );
}

function Suggestion({ run: { suggestedCheck, host } }: { run: Run }) {
  if (!suggestedCheck) return null;
  const command = addCheckCommand(suggestedCheck);
  return (
    <>
      {" "}
      For Loopwatch to check each turn, run this in the repository
      {host && <AgentText max={60}>{` on ${host}`}</AgentText>}:
      <CodeBlock copy={command} className="mt-2 text-ink">
        <VerbatimText>{command}</VerbatimText>
      </CodeBlock>
    </>
  );
}

/** Where the checks are heading, for a run that does not pass yet and has had several rounds or a metric. */
function TrendRow({ run }: { run: Run }) {
  const { series, status, trend, summary } = run.progress;
  const isUnconfirmed = status === "passing" && trend === "passing" && !run.verified;
  const line: RunLine = isUnconfirmed
    ? { tone: "muted", label: "Passing, not verified", text: summary }
    : progressLine(run);
  const chart = series.length > 1 ? <Chart values={series} tone={line.tone} className="h-8 w-16" /> : undefined;
  return (
    <LinkRow href={tabLink(run.id, "checks")} aside={chart}>
      <RunLines lines={[line]} />
    </LinkRow>
  );
}

/** What the work can be trusted for: the latest checks, who ran them, and on which files. */
export function Proof({
  run,
  verdicts,
  claims,
  now,
}: {
  run: Run;
  verdicts: Verdict[];
  claims: ClaimList;
  now: number;
}) {
  const proof = proofOf(run, verdicts);
  const href = tabLink(run.id, "checks");
  const { status, trend, series } = run.progress;
  // The latest round may pass while an earlier check, or a child run's, does not.
  const hidesMore = status !== "passing" && proof?.doubt === null && proof.checks.every(({ passed }) => passed);
  const isMoving = trend !== "passing" && trend !== "unknown";
  const hasTrend = claims.total === 0 && (proof ? isMoving || hidesMore : status !== "none" || series.length > 0);
  if (!proof && !hasTrend && claims.total === 0 && !run.checkingSince) {
    if (!run.changes?.files && run.outcome !== "succeeded") return null;
    return (
      <div className="px-0.5 text-muted text-sm">
        No checks ran.
        <Suggestion run={run} />
      </div>
    );
  }
  const { title = "Checks", checks = [], doubt = null } = proof ?? {};
  // A verdict that names no checks has only its sentence to show.
  const isBare = proof !== null && checks.length === 0;
  const sentence =
    doubt ??
    (isBare || (claims.total > 0 && !run.verified && claims.rejected + claims.unproven === 0)
      ? run.verification
      : null);
  return (
    <Section title={<AgentText max={120}>{title}</AgentText>}>
      <CardList>
        {run.checkingSince && (
          <Row className="text-muted text-sm">
            <StatusLabel tone="ask" icon={Clock}>
              Checks are running
            </StatusLabel>{" "}
            · started <Ago at={run.checkingSince} now={now} />
          </Row>
        )}
        {sentence && (
          <Row className="text-muted text-sm">
            <StatusLabel tone={run.verified ? "good" : "warn"}>
              {run.verified ? "Verified" : "Not verified"}
            </StatusLabel>{" "}
            · <Sentence>{sentence}</Sentence>
          </Row>
        )}
        {checks.slice(0, SHOWN.checks).map((check) => (
          <CheckRow key={check.name} href={href} check={check} />
        ))}
        {checks.length > SHOWN.checks && (
          <LinkRow href={href}>
            <span className="text-muted text-sm">{plural(checks.length - SHOWN.checks, "more check")}</span>
          </LinkRow>
        )}
        {claims.total > 0 && (
          <LinkRow href={href}>
            <ClaimCounts {...claims} verified={run.verified} />
          </LinkRow>
        )}
        {hasTrend && <TrendRow run={run} />}
        {run.suggestedCheck && verdicts.every(({ derived }) => derived) && (
          <Row className="text-muted text-sm">
            <Suggestion run={run} />
          </Row>
        )}
      </CardList>
    </Section>
  );
}
