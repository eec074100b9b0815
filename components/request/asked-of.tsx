import { AgentText } from "@/components/agent-text/text";
import { Notice } from "@/components/ui/notice";
import type { ShownRequest } from "@/lib/present/request";

const ADDRESS_CHARS = 300;

/** Who has been asked, or that nobody who was named can decide. */
export function AskedOf({ request: { askedOf, askedLine, approvers = [] } }: { request: ShownRequest }) {
  if (!askedOf?.problem) return askedLine ? <p className="text-muted text-sm">{askedLine}</p> : null;
  return (
    <Notice tone="warn" title="Nobody can decide this">
      It may only be decided by <AgentText max={ADDRESS_CHARS}>{approvers.join(", ")}</AgentText>, who{" "}
      {approvers.length === 1 ? "is no reviewer" : "are not reviewers"} in this project. An owner can give that role, or
      stop the run.
    </Notice>
  );
}
