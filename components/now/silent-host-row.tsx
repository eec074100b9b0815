import { AgentText } from "@/components/agent-text/text";
import { RunRow } from "@/components/run/run-row";
import type { Triage } from "@/lib/present/triage";
import { FoldedRows } from "./row-section";

export function SilentHostRow({
  host,
  runs,
  now,
  readerId,
}: Triage["silentHosts"][number] & { now: number; readerId: string }) {
  const label = (
    <span className="min-w-0 text-ink">
      <span className="block font-semibold text-base">
        {runs.length} runs on <AgentText max={60}>{host}</AgentText> have gone silent
      </span>
      The machine may be asleep, switched off or offline.
    </span>
  );
  return (
    <FoldedRows label={label}>
      {runs.map((run) => (
        <RunRow key={run.id} run={run} now={now} readerId={readerId} />
      ))}
    </FoldedRows>
  );
}
