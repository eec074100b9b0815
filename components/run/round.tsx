import { ChevronRight } from "lucide-react";
import { Output } from "@/components/agent-text/output";
import { AgentText } from "@/components/agent-text/text";
import { Evidence } from "@/components/attachments/evidence";
import { StatusLabel } from "@/components/ui/status-label";
import { asOneVerdict, type RoundVerdicts } from "@/lib/present/rounds";
import type { Status } from "@/lib/present/run";
import type { JudgedCheck, Verdict } from "@/lib/protocol/runs";
import { EventTime } from "./event-time";
import { MarkWrongButton } from "./mark-wrong-button";

const SHOWN = { names: 8, checks: 12 };

export function judgeOf({ derived, byMaker, judge }: Verdict): string {
  if (derived) return "run by the agent itself";
  if (byMaker) return `judged by the maker${judge ? `, ${judge}` : ""}`;
  return judge ? `judged by ${judge === "loopwatch" ? "Loopwatch" : judge}` : "judge not named";
}

function statusOf({ ok, checks, derived, markedWrong, verified }: Verdict): Status {
  if (markedWrong) return { tone: "warn", label: `${ok ? "passed" : "failed"}, marked as wrong` };
  if (!ok) return { tone: "bad", label: "failed" };
  if (checks.some(({ empty }) => empty)) return { tone: "warn", label: "passed, with an empty check" };
  return { tone: derived || verified === false ? "muted" : "good", label: "passed" };
}

export function CheckDetails({ check }: { check: JudgedCheck }) {
  const counts = Object.entries({ passed: check.passed, failed: check.failed, skipped: check.skipped });
  const still = check.failing.filter((name) => !check.broke.includes(name));
  const lists = [
    ["Fixed", "text-good", check.fixed],
    ["Broke", "text-bad", check.broke],
    ["Failing", "text-muted", still],
  ] as const;
  return (
    <div className="space-y-1">
      <p>
        <span className="font-semibold">
          <AgentText>{check.name}</AgentText>
        </span>
        <span className="text-muted">
          {" · "}
          {counts.flatMap(([what, count]) => (count ? `${count} ${what}` : [])).join(", ") ||
            (check.empty ? "checked nothing" : check.ok ? "passed" : "failed")}
          {check.uncounted && ", with no count of tests"}
        </span>
      </p>
      {lists.map(
        ([label, look, names]) =>
          names.length > 0 && (
            <div key={label} className="flex gap-2">
              <span className={`w-12 shrink-0 font-semibold ${look}`}>{label}</span>
              <p className="min-w-0 whitespace-pre-line">
                <AgentText>{names.slice(0, SHOWN.names).join("\n")}</AgentText>
                {names.length > SHOWN.names && `\nand ${names.length - SHOWN.names} more`}
              </p>
            </div>
          ),
      )}
      {!check.ok && check.output && <Output>{check.output}</Output>}
    </div>
  );
}

function VerdictDetails({ verdict, runId, canAct }: { verdict: Verdict; runId: string; canAct: boolean }) {
  const { id, round, ok, markedWrong } = verdict;
  const checks = verdict.checks.toSorted((a, b) => Number(a.ok) - Number(b.ok)).slice(0, SHOWN.checks);
  return (
    <>
      {checks.length === 0 && <p className="text-muted">This verdict names no checks.</p>}
      {checks.map((check) => (
        <CheckDetails key={check.name} check={check} />
      ))}
      {verdict.checks.length > checks.length && (
        <p className="text-muted">And {verdict.checks.length - checks.length} more checks.</p>
      )}
      {verdict.evidence.length > 0 && <Evidence entries={verdict.evidence} />}
      {canAct && !markedWrong && <MarkWrongButton {...{ runId, id, round, ok }} />}
    </>
  );
}

/** One round: what it fixed and broke, and who judged. Opens to each check. */
export function Round({
  parts,
  runId,
  canAct,
  open,
}: {
  parts: RoundVerdicts;
  runId: string;
  canAct: boolean;
  open?: boolean;
}) {
  const verdict = asOneVerdict(parts);
  const { markedWrong } = verdict;
  const { tone, label } = statusOf(verdict);
  const total = (list: "fixed" | "broke") => verdict.checks.reduce((sum, check) => sum + check[list].length, 0);
  const changes = (["fixed", "broke"] as const).flatMap((list) => (total(list) ? ` · ${list} ${total(list)}` : []));
  const about = [verdict.subject, ...new Set(parts.map(judgeOf)), verdict.level, verdict.commit?.slice(0, 7)].filter(
    Boolean,
  );

  return (
    <details open={open} className="group/round text-sm">
      <summary className="flex min-h-11 items-center gap-3 px-4 py-2 -outline-offset-2 hover:bg-page">
        <span className="min-w-0 flex-1">
          <StatusLabel tone={tone}>
            Round {verdict.round} {label}
          </StatusLabel>
          {changes.join("")}
          <span className="block text-muted text-xs">
            <EventTime at={verdict.at} /> · <AgentText max={200}>{about.join(" · ")}</AgentText>
          </span>
          {markedWrong && (
            <span className="block">
              {markedWrong.by ?? "Before the import"}: “<AgentText max={4000}>{markedWrong.note}</AgentText>”
            </span>
          )}
        </span>
        <ChevronRight aria-hidden className="size-4 text-edge transition-transform group-open/round:rotate-90" />
      </summary>
      <div className="space-y-3 px-4 pt-1 pb-3">
        {parts.map((part) => (
          <VerdictDetails key={part.id} verdict={part} runId={runId} canAct={canAct} />
        ))}
      </div>
    </details>
  );
}
