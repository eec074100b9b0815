import { AgentText } from "@/components/agent-text/text";
import { AskedOf } from "@/components/request/asked-of";
import { Cautions } from "@/components/request/cautions";
import { UnsentDraft } from "@/components/request/drafted";
import { RunLineText } from "@/components/run/run-lines";
import { ButtonLink } from "@/components/ui/button";
import { Card, LinkRow } from "@/components/ui/card";
import { Disclosure } from "@/components/ui/disclosure";
import { Notice } from "@/components/ui/notice";
import { Receipts } from "@/components/ui/receipts";
import { toDecidable } from "@/lib/present/decidable";
import { abandonedFor, commitLines, deliverySteps, isWholeOnCard, outcomeLabel } from "@/lib/present/request";
import { type Asked, askerOf, type CardOfRequests, linesOnCard, splitReason } from "@/lib/present/request-cards";
import { linesForAudit, type RunLine, runContextLabel, runPlace } from "@/lib/present/run";
import { requestAction } from "@/lib/present/said-once";
import { clip, plural } from "@/lib/text/format";
import { groupBy } from "@/lib/values/group-by";
import { CardHeading } from "./card-heading";
import { CardAction, CardContext, CardEvidence, cardTitle, standingWith, waitedFor } from "./card-parts";
import { DecideAll } from "./decide-all";

const WARNINGS_SHOWN = 2;

const distinct = <T,>(values: T[]) => [...new Set(values)];
const nameOf = (asked: Asked) => askerOf(asked) || clip(asked.request.title, 60);
const reasonOf = ({ request: { context, action } }: Asked) => context ?? (action && splitReason(action).reason);

const contextOf = ({ request: { context, action } }: Asked) =>
  action && context === splitReason(action).reason ? undefined : context;

function linesOf(asked: Asked, now: number): RunLine[] {
  const lines = [...commitLines(asked.request), ...linesOnCard(asked)];
  const gone = abandonedFor(asked.request, now);
  return gone ? [...lines, { tone: "warn", label: "Stopped waiting", text: `It last asked ${gone} ago.` }] : lines;
}

/** `words` are its title and reason, where the others' differ. */
function RequestOfMany({ asked, words, now }: { asked: Asked; words: string; now: number }) {
  const { request, run } = asked;
  const undelivered = request.decision && (!request.deliveredAt || request.applied === false) && "not delivered";
  return (
    <LinkRow href={`/requests/${request.id}`}>
      <p className="truncate font-semibold text-sm">
        <AgentText>{nameOf(asked)}</AgentText>
      </p>
      <p className="text-sm empty:hidden">{words && <AgentText max={200}>{words}</AgentText>}</p>
      <p className="text-muted text-sm">{standingWith(request, now, [undelivered, runContextLabel(run)])}</p>
      {linesOf(asked, now).map((line) => (
        <p key={line.label + line.text} className="text-muted text-sm">
          <RunLineText line={line} />
        </p>
      ))}
    </LinkRow>
  );
}

/** "8 × Approved by Ann, 2 × Expired unanswered". */
const outcomesOf = (all: CardOfRequests) =>
  [...groupBy(all, ({ request }) => outcomeLabel(request))]
    .map(([outcome, { length }]) => (length === all.length ? outcome : `${length} × ${outcome}`))
    .join(", ");

/** The receipts of the decision that has got least far. */
function SlowestReceipts({ all }: { all: CardOfRequests }) {
  const decided = all.map(({ request, run }) => deliverySteps(request, run)).filter(({ length }) => length > 0);
  const stepsDone = (steps: (typeof decided)[number]) => steps.filter(({ state }) => state === "done").length;
  const [slowest] = decided.sort((a, b) => stepsDone(a) - stepsDone(b));
  return slowest && <Receipts steps={slowest} />;
}

/** Several requests for one action. Either all of them wait, or none does. */
export function SameActionCard({ all, now }: { all: CardOfRequests; now: number }) {
  const [{ request, run }] = all;
  const { canDecide } = request;
  const agreeOn = (read: (asked: Asked) => unknown) => distinct(all.map(read)).length === 1;
  const [sameTitle, sameReason] = [agreeOn((one) => one.request.title), agreeOn(reasonOf)];
  // Each model words its description of a call anew. Any other difference must be seen before all are approved.
  const wordsDiffer = !sameTitle || !agreeOn(contextOf);
  const folder = agreeOn((one) => one.run.folder) ? run.folder : undefined;
  const action = requestAction({ action: request.action && splitReason(request.action).action }, folder);
  const shownAction = <CardAction action={action} />;
  const { danger } = toDecidable(request);
  const isWhole = all.every((one) => isWholeOnCard(one.request, action));
  const pending = request.status === "pending";
  const runs = plural(distinct(all.map((one) => one.run.id)).length, "run");
  const places = distinct(all.map((one) => runPlace({ ...one.run, branch: null, harness: null }))).join(", ");
  const warnings = all.flatMap((asked) =>
    linesOf(asked, now).flatMap((line) => (line.tone === "warn" || line.tone === "bad" ? { asked, line } : [])),
  );
  const wordsOf = (one: Asked) =>
    [!sameTitle && one.request.title, !sameReason && reasonOf(one)].filter(Boolean).join(" ");
  const members = all.map((one) => ({
    request: toDecidable(one.request),
    name: nameOf(one),
    shown: [`One of ${all.length} requests for the same action, on one card.`, ...linesForAudit(linesOf(one, now))],
  }));
  return (
    <Card role="article" aria-label={clip(request.title, 100)} className="space-y-2 py-3">
      <CardHeading
        figure={
          <>
            {runs} · {waitedFor(request, now)}
          </>
        }
        title={sameTitle ? cardTitle(request, action) : "The same action"}
        about={
          pending ? (
            standingWith(request, now, [places])
          ) : (
            <AgentText>{[outcomesOf(all), places].filter(Boolean).join(" · ")}</AgentText>
          )
        }
      />
      {sameReason && <CardContext context={reasonOf(all[0])} />}
      {shownAction}
      <CardEvidence request={request} />
      {pending && danger && <Notice tone="bad" title={`Looks destructive: it ${danger}`} />}
      {/* Without what differs from run to run, which the warnings say by name. */}
      <Cautions request={{ ...request, verifiedCommit: null, lastPolledAt: null }} action={action} now={now} />
      {warnings.slice(0, WARNINGS_SHOWN).map(({ asked, line }) => (
        <p key={asked.request.id + line.label + line.text} className="line-clamp-2 text-muted text-sm">
          <AgentText max={30}>{nameOf(asked)}</AgentText>: <RunLineText line={line} />
        </p>
      ))}
      {warnings.length > WARNINGS_SHOWN && (
        <p className="text-sm text-warn">And {plural(warnings.length - WARNINGS_SHOWN, "more warning")} in the list.</p>
      )}
      <AskedOf request={request} />
      <div className="-mt-2 mb-0">
        <Disclosure
          open={pending && wordsDiffer}
          label={
            <span className="min-w-0 flex-1 truncate">
              <AgentText max={200}>{distinct(all.map(nameOf)).join(", ")}</AgentText>
            </span>
          }
        >
          <ul className="-mx-4 mb-2 divide-y divide-line border-line border-y">
            {all.map((one) => (
              <RequestOfMany key={one.request.id} asked={one} words={wordsOf(one)} now={now} />
            ))}
          </ul>
        </Disclosure>
      </div>
      {!pending &&
        all.map((one) => (
          <UnsentDraft key={one.request.id} request={toDecidable(one.request)} decision={one.request.decision} />
        ))}
      {!pending && <SlowestReceipts all={all} />}
      {pending && canDecide && !isWhole && (
        <ButtonLink href={`/requests/${request.id}`} variant="primary" className="w-full">
          Review the first
        </ButtonLink>
      )}
      {pending && canDecide && isWhole && (
        <DecideAll members={members} danger={danger} preview={danger && shownAction} />
      )}
    </Card>
  );
}
