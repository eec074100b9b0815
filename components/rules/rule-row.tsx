import { Ban } from "lucide-react";
import Link from "next/link";
import { Sentence } from "@/components/agent-text/text";
import { Row } from "@/components/ui/card";
import { ConfirmButton } from "@/components/ui/confirm-button";
import { LocalTime } from "@/components/ui/local-time";
import { StatusLabel } from "@/components/ui/status-label";
import { defaultRuleName, describeMatch } from "@/lib/core/rules/describe";
import type { Rule } from "@/lib/protocol/rules";
import { plural } from "@/lib/text/format";

function RuleStatus({ status, outcome }: Rule) {
  if (status !== "active")
    return <StatusLabel tone="muted">{status === "expired" ? "Expired" : "Revoked"}</StatusLabel>;
  if (outcome === "approved") return <StatusLabel tone="good">Approves</StatusLabel>;
  return (
    <StatusLabel tone="bad" icon={Ban}>
      Rejects
    </StatusLabel>
  );
}

export function RuleRow({ rule, mayRevoke }: { rule: Rule; mayRevoke: boolean }) {
  const active = rule.status === "active";
  const end = rule.revokedAt ?? rule.expiresAt;
  return (
    <Row className="space-y-1">
      <div className="flex justify-between gap-3 text-muted text-sm">
        <RuleStatus {...rule} />
        <span className="min-w-0">{rule.project}</span>
      </div>
      {(!active || rule.name !== defaultRuleName(rule)) && <p className="font-semibold">{rule.name}</p>}
      <p>
        <Sentence>{describeMatch(rule.match)}</Sentence>
        {rule.run && (
          <>
            , only in{" "}
            <Link href={`/runs/${rule.run.id}`} prefetch={false} className="underline underline-offset-2">
              {rule.run.title}
            </Link>
          </>
        )}
      </p>
      {rule.note && <p className="text-sm">Tells the agent: “{rule.note}”</p>}
      <div className="flex items-end justify-between gap-3">
        <div className="min-w-0 text-muted text-sm">
          <p>{rule.answered > 0 ? `Answered ${plural(rule.answered, "request")}` : "No request answered"}</p>
          <p>
            By {rule.createdBy}, <LocalTime at={rule.createdAt} />
          </p>
          {end && (
            <p>
              {rule.revokedBy ? `Revoked by ${rule.revokedBy},` : "Until"} <LocalTime at={end} />
            </p>
          )}
        </div>
        {active && mayRevoke && (
          <ConfirmButton
            label="Revoke"
            className="shrink-0"
            title={`Revoke “${rule.name}”?`}
            confirm="Revoke rule"
            call={{ method: "DELETE", path: `/api/v1/rules/${rule.id}` }}
          >
            {rule.outcome === "approved"
              ? "Matching requests will wait for a person again."
              : "Matching requests will go to a person, or to an approve rule that covers them."}{" "}
            Its past decisions stand.
          </ConfirmButton>
        )}
      </div>
    </Row>
  );
}
