import type { RunSummary } from "@/lib/core/fold/summary";
import type { LogEntry } from "@/lib/core/log";
import type { ChangeKind } from "../change-topic";
import type { FoldResult } from "./catch-up";

/** Any other note of the server's, also one added later, is taken to have passed between a person and the run. */
const NOTES: Record<string, ChangeKind> = {
  "request.opened": "asked",
  "descendant.edited": "activity",
  "descendant.checked": "activity",
  "errors.recurred": "activity",
  "patch.read": "proof",
  clock: "proof",
  limit: "proof",
};
const EVENTS = new Map<string, ChangeKind>([
  ["receipt", "request"],
  ["run.started", "status"],
  ["verdict", "proof"],
  ["snapshot", "proof"],
]);

const kindOfEntry = ({ origin, body }: LogEntry) =>
  origin === "server" ? (NOTES[body.type] ?? "request") : (EVENTS.get(body.type) ?? "activity");

const statusOf = ({ state, outcome, title, alarms, review, idle }: RunSummary) =>
  JSON.stringify([state, outcome, title, alarms, review, idle]);

/** How soon the screens must show a fold. */
export function changeKindOf({ run, summary, findings }: FoldResult, added: LogEntry[]): ChangeKind {
  const kinds = new Set(added.map(kindOfEntry));
  if (kinds.has("asked")) return "asked";
  if (kinds.has("request")) return "request";
  const before = run.summary;
  if (!before || !summary || added.length === 0 || kinds.has("status")) return "status";
  if (statusOf(before) !== statusOf(summary)) return "status";
  const ids = new Set<string | null | undefined>(added.map(({ id }) => id));
  const changesProof =
    kinds.has("proof") ||
    before.verified !== summary.verified ||
    before.progress?.status !== summary.progress.status ||
    before.checkingSince !== summary.checkingSince ||
    findings.some(({ raised, cleared }) => ids.has(raised.by) || ids.has(cleared?.by));
  if (!changesProof) return "activity";
  return summary.state === "working" && summary.review.status !== "ready" ? "proof" : "status";
}
