import { AgentText } from "@/components/agent-text/text";
import { FileList } from "@/components/changes/file-list";
import { LineCounts } from "@/components/changes/file-name";
import { MuteButton } from "@/components/notify/mute-button";
import { RowSection } from "@/components/now/row-section";
import { DeleteRunButton } from "@/components/projects/delete-run-button";
import { RequestRow } from "@/components/request/request-row";
import { ReviewedBy } from "@/components/review/review-outcome";
import { About, BlindSpots, Goal } from "@/components/run/about";
import { ChildRuns, needsAttention } from "@/components/run/child-runs";
import { Context as ContextUse } from "@/components/run/context";
import { CloseButton } from "@/components/run/controls";
import { FindingCard } from "@/components/run/finding-card";
import { NodeGraph } from "@/components/run/graph";
import { AgentSays } from "@/components/run/last-words";
import { LimitCannotHold } from "@/components/run/limit-cannot-hold";
import { Plan } from "@/components/run/plan";
import { Proof } from "@/components/run/proof";
import { Effects } from "@/components/run/record";
import { targetOf } from "@/components/run/run-bar";
import { Spending } from "@/components/run/spending";
import { UnderWay } from "@/components/run/under-way";
import { CardList } from "@/components/ui/card";
import { Fold } from "@/components/ui/fold";
import { Panes } from "@/components/ui/panes";
import { Section } from "@/components/ui/section";
import { NOT_DELIVERED_HEADING, openFindings } from "@/lib/present/run";
import { tabLink } from "@/lib/present/run-tabs";
import { hasRole } from "@/lib/protocol/access";
import type { Finding, Run } from "@/lib/protocol/runs";
import type { Person } from "@/lib/server/context/caller";
import type { Context } from "@/lib/server/context/context";
import { mayActIn } from "@/lib/server/context/project-roles";
import { type RunFrame, readSummary } from "@/lib/server/screens/run";

const isWeakening = ({ reason }: Finding) => reason === "checks_weakened";

export async function summaryTab(ctx: Context<Person>, run: Run, frame: RunFrame) {
  const { pending, verdicts, claims, words, files, items, family, record, limits, context, muting } = await readSummary(
    ctx,
    run,
  );
  const now = ctx.clock.now();
  const canAct = mayActIn(ctx.caller, run.project);
  const canDirect = canAct && run.state !== "finished" && !frame.imported;
  const findings = openFindings(run).sort((a, b) => Number(isWeakening(b)) - Number(isWeakening(a)));
  const children = <ChildRuns runId={run.id} {...family} />;
  const childNeedsAttention = family.members.some((member) => needsAttention(member.run));
  const isReviewed = run.review.status === "accepted" || run.review.status === "sent_back";

  const main = (
    <>
      <div className="space-y-3 empty:hidden [&:empty+*]:mt-0 [&:not(:empty)+div]:mt-6">
        {pending.length > 0 && (
          <CardList>
            {pending.map((request) => (
              <RequestRow key={request.id} request={request} now={now} />
            ))}
          </CardList>
        )}
        {findings.map((finding) => (
          <FindingCard key={finding.id} run={run} finding={finding} canAct={canAct} />
        ))}
        {limits && run.state !== "finished" && (limits.cost.usd ?? 0) < (limits.limits.costUsd ?? 0) && (
          <LimitCannotHold
            limitUsd={limits.limits.costUsd}
            cost={limits.cost}
            isOwner={hasRole(ctx.caller.role, "owner")}
          />
        )}
        {isReviewed && !canAct && <ReviewedBy review={run.review} />}
      </div>
      <RowSection
        title={NOT_DELIVERED_HEADING}
        rows={frame.undelivered.map((request) => <RequestRow key={request.id} request={request} now={now} />)}
      />
      {childNeedsAttention && children}
      <Proof {...{ run, verdicts, claims, now }} />
      <AgentSays run={run} words={words} />
      <UnderWay run={run} pending={pending} directives={frame.directives} now={now} />
      <NodeGraph run={run} pending={pending} family={family} />
    </>
  );
  const side = (
    <>
      {run.changes && files.length > 0 && (
        <Section title="Changes" aside={files.length > 1 && <LineCounts {...run.changes} />}>
          <FileList files={files} href={tabLink(run.id, "changes")} max={5} />
          {run.sharedWith?.length ? (
            <p className="px-0.5 text-sm text-warn">
              Other runs worked in the same folder, so some of these may be theirs:{" "}
              <AgentText max={300}>{run.sharedWith.join(", ")}</AgentText>
            </p>
          ) : null}
        </Section>
      )}
      <Effects title={files.length > 0 ? "Other changes" : "Changes"} {...record} />
      <Plan plan={run.plan} items={items} />
      {!childNeedsAttention && children}
      <div className="mt-6 space-y-3 first:mt-0">
        <Goal run={run} />
        <Fold label="Details" aside={muting?.muted && "muted"}>
          <div className="p-4">
            {limits && (
              <Spending
                run={run}
                report={limits}
                wholeCost={frame.cost}
                hasChildren={family.total > 0}
                canSet={canDirect}
              />
            )}
            {context && <ContextUse {...context} />}
            <BlindSpots spots={run.blindSpots} />
            <About run={run}>
              {canDirect && muting && <MuteButton runId={run.id} muting={muting} />}
              {canDirect && <CloseButton {...targetOf(run)} />}
              {hasRole(ctx.caller.role, "owner") && (
                <DeleteRunButton run={{ id: run.id, title: targetOf(run).title, state: run.state }} />
              )}
            </About>
          </div>
        </Fold>
      </div>
    </>
  );
  return <Panes main={main} side={side} />;
}
