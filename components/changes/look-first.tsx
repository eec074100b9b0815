import type { ReactNode } from "react";
import { Output } from "@/components/agent-text/output";
import { Sentence } from "@/components/agent-text/text";
import { ConfirmButton } from "@/components/ui/confirm-button";
import { Section } from "@/components/ui/section";
import { StatusLabel } from "@/components/ui/status-label";
import type { FileChange } from "@/lib/protocol/changes";
import type { Finding } from "@/lib/protocol/runs";
import { DIFF_CARD } from "./file-diff";

export interface Weakening {
  finding: Finding;
  /** The file that it quotes, unless an earlier finding has it, or it is not in this diff. */
  file?: FileChange;
}

export function weakenings(findings: Finding[], files: FileChange[]): Weakening[] {
  const left = new Map(files.map((file) => [file.path, file]));
  const open = findings.filter(({ reason, open, dismissed }) => reason === "checks_weakened" && open && !dismissed);
  return open.map((finding) => {
    const file = finding.lines && left.get(finding.lines.path);
    if (file) left.delete(file.path);
    return { finding, file };
  });
}

interface Props {
  found: Weakening[];
  canAct: boolean;
  diffOf: (file: FileChange) => ReactNode;
}

export function LookFirst({ found, canAct, diffOf }: Props) {
  if (found.length === 0) return null;
  return (
    <Section title={<StatusLabel tone="warn">Look at this first</StatusLabel>}>
      {found.map(({ finding, file }) => (
        <div key={finding.id} className={DIFF_CARD}>
          <div className="space-y-2 px-4 py-3">
            <p>
              <Sentence>{finding.summary}</Sentence>
            </p>
            {finding.quote && !file?.patch && <Output>{finding.quote}</Output>}
          </div>
          {file && diffOf(file)}
          {canAct && (
            <div className="flex items-center justify-between gap-3 px-4 text-muted text-sm">
              Was this meant?
              {/* In two steps, since it stands just under lines that are tapped, and can turn the run green. */}
              <ConfirmButton
                variant="quiet"
                label="Dismiss"
                title="Is this change to the checks fine?"
                confirm="Dismiss the warning"
                call={{ method: "POST", path: `/api/v1/findings/${finding.id}/dismiss` }}
              >
                The run can then count as verified with the checks as they are now.
              </ConfirmButton>
            </div>
          )}
        </div>
      ))}
    </Section>
  );
}
