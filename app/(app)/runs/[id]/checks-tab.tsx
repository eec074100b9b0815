import { Claims } from "@/components/run/claims";
import { FindingCard } from "@/components/run/finding-card";
import { Progress, Rounds } from "@/components/run/progress";
import { Panes } from "@/components/ui/panes";
import { openFindings } from "@/lib/present/run";
import { param, type SearchParams } from "@/lib/present/timeline-query";
import type { Run } from "@/lib/protocol/runs";
import type { Person } from "@/lib/server/context/caller";
import type { Context } from "@/lib/server/context/context";
import { mayActIn } from "@/lib/server/context/project-roles";
import { readChecks } from "@/lib/server/screens/run";

export async function checksTab(ctx: Context<Person>, run: Run, given: SearchParams) {
  const upTo = /^\d{1,9}$/.test(param(given.rounds) ?? "") ? Number(given.rounds) : undefined;
  const { verdicts, earlier, claims } = await readChecks(ctx, run, upTo);
  const canAct = mayActIn(ctx.caller, run.project);
  const page = { run, verdicts, isLatest: upTo === undefined };
  // Where each round is the only verdict on its claim, the rounds would be the same list again.
  const addsNothing = page.isLatest && claims.total === verdicts.at(-1)?.round;
  // A pass below would otherwise read as a fix.
  const weakened = openFindings(run).filter(({ reason }) => reason === "checks_weakened");
  return (
    <Panes
      main={
        <>
          {weakened.length > 0 && (
            <div className="space-y-3">
              {weakened.map((finding) => (
                <FindingCard key={finding.id} run={run} finding={finding} canAct={canAct} />
              ))}
            </div>
          )}
          <Claims claims={claims} runId={run.id} canAct={canAct} />
          {!addsNothing && <Progress {...page} />}
        </>
      }
      side={!addsNothing && <Rounds {...page} earlier={earlier} canAct={canAct} />}
    />
  );
}
