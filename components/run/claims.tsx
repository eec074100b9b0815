import { Check, ChevronRight, X } from "lucide-react";
import { AgentText } from "@/components/agent-text/text";
import { Evidence } from "@/components/attachments/evidence";
import { CardList, Row } from "@/components/ui/card";
import { Section } from "@/components/ui/section";
import { StatusLabel } from "@/components/ui/status-label";
import type { ClaimList } from "@/lib/present/run-parts";
import { plural } from "@/lib/text/format";
import { EventTime } from "./event-time";
import { MarkWrongButton } from "./mark-wrong-button";
import { CheckDetails, judgeOf } from "./round";

type Claim = ClaimList["items"][number];

const SHOWN_CHECKS = 12;
const STATUSES = {
  rejected: { tone: "bad", icon: X, label: "Rejected" },
  unproven: { tone: "warn", icon: undefined, label: "Unproven" },
  passed: { tone: "good", icon: Check, label: "Passed" },
} as const;

export function ClaimCounts({ total, rejected, unproven, verified }: Omit<ClaimList, "items"> & { verified: boolean }) {
  const tone = rejected > 0 ? "bad" : unproven > 0 ? "warn" : verified ? "good" : "muted";
  const [first, ...rest] = [
    rejected > 0 && `${rejected} rejected`,
    unproven > 0 && `${unproven} unproven`,
    `${total - rejected - unproven} of ${plural(total, "claim")} passed`,
  ].filter(Boolean);
  return (
    <p className="text-muted text-sm">
      <StatusLabel tone={tone} icon={rest.length === 0 ? Check : undefined}>
        {first}
      </StatusLabel>
      {rest.map((count) => ` · ${count}`).join("")}
    </p>
  );
}

function reasonOf({ ok, markedWrong, belowMinimum, stillFailing, failures, checks }: Claim): string {
  if (!ok) return failures.map(({ name, output }) => output?.trim().split("\n")[0] || name).join("; ");
  if (stillFailing) return `Still failing: ${stillFailing.join(", ")}`;
  if (markedWrong) return `Marked as wrong: ${markedWrong.note}`;
  if (belowMinimum) return "Below the least level that this project accepts";
  return checks.some(({ empty }) => empty) ? "A check passed without checking anything" : "";
}

function ClaimRow({ claim, runId, canAct }: { claim: Claim; runId: string; canAct: boolean }) {
  const { id, round, ok, subject, level, checks, evidence, markedWrong } = claim;
  const { tone, icon, label } = STATUSES[claim.status];
  const reason = reasonOf(claim);
  return (
    <li className="text-sm">
      <details className="group/claim">
        <summary className="flex min-h-11 items-center gap-3 px-4 py-2.5 -outline-offset-2 hover:bg-page">
          <span className="min-w-0 flex-1 *:block">
            <span className="font-semibold text-base">
              <AgentText max={300}>{subject}</AgentText>
            </span>
            <span className="text-muted">
              <StatusLabel {...{ tone, icon }}>{label}</StatusLabel> ·{" "}
              <AgentText max={200}>{[level, judgeOf(claim)].filter(Boolean).join(" · ")}</AgentText>
            </span>
            {reason && <AgentText max={400}>{reason}</AgentText>}
          </span>
          <ChevronRight aria-hidden className="size-4 text-edge transition-transform group-open/claim:rotate-90" />
        </summary>
        <div className="space-y-3 px-4 pb-3">
          <p className="text-muted text-xs">
            Round {round} · <EventTime at={claim.at} />
          </p>
          {checks.slice(0, SHOWN_CHECKS).map((check) => (
            <CheckDetails key={check.name} check={check} />
          ))}
          {canAct && !markedWrong && <MarkWrongButton {...{ runId, id, round, ok }} />}
        </div>
      </details>
      <Evidence entries={evidence} compact className="px-4 pb-2" />
    </li>
  );
}

/** The latest verdict on each subject, rejections first. */
export function Claims({ claims, runId, canAct }: { claims: ClaimList; runId: string; canAct: boolean }) {
  const { items, total, rejected } = claims;
  if (total === 0) return null;
  return (
    <Section id="claims" title={plural(total, "claim")} aside={rejected > 0 && `${rejected} rejected`}>
      <CardList>
        {items.map((claim) => (
          <ClaimRow key={claim.subject} {...{ claim, runId, canAct }} />
        ))}
        {total > items.length && (
          <Row className="text-muted text-sm">The other {total - items.length} are in the report, under Details.</Row>
        )}
      </CardList>
    </Section>
  );
}
