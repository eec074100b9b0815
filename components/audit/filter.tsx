"use client";

import { useRouter } from "next/navigation";
import { Select } from "@/components/ui/field";

const KINDS = {
  "": "Everything",
  request: "Requests and decisions",
  directive: "Directives",
  finding: "Dismissals",
  verdict: "Wrong verdicts",
  rule: "Rules",
  run: "Runs",
  limits: "Limits",
  project: "Projects",
  token: "Tokens",
  person: "People",
  invitation: "Invitations",
};

export function AuditFilter({ action = "", runId }: { action?: string; runId?: string }) {
  const router = useRouter();
  const show = (kind: string) =>
    router.push(`/history/audit?${new URLSearchParams({ ...(kind && { action: kind }), ...(runId && { runId }) })}`);
  return (
    <Select key={action} label="Show" hideLabel defaultValue={action} onChange={(event) => show(event.target.value)}>
      {Object.entries(Object.hasOwn(KINDS, action) ? KINDS : { ...KINDS, [action]: action }).map(([kind, title]) => (
        <option key={kind} value={kind}>
          {title}
        </option>
      ))}
    </Select>
  );
}
