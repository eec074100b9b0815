"use client";

import Link from "next/link";
import { useContext, useEffect } from "react";
import { AgentText } from "@/components/agent-text/text";
import { useLostReviews } from "@/components/review/lost-reviews";
import { Button } from "@/components/ui/button";
import { DraftAuthor } from "@/components/ui/use-draft";
import { isSettled, type SentDecision, sentDecisionsOf } from "./sent-decisions";
import { useSentDecisions } from "./use-decision";

const CHECK_MS = 3000;

const BAD = "border-bad bg-bad-soft text-bad";
const NOTICES = {
  unknown: { look: "border-warn bg-warn-soft text-warn", says: "Your decision may not have been recorded." },
  waiting: { look: BAD, says: "Yours was not recorded." },
  lost: { look: BAD, says: "Yours was not recorded." },
  recorded: { look: "border-good bg-good-soft text-good", says: "Your decision was recorded after all." },
};

interface NoticeProps {
  look: string;
  says: string;
  href: string;
  title: string;
  onDismiss: () => void;
}

function StandingNotice({ look, says, href, title, onDismiss }: NoticeProps) {
  return (
    <div role="alert" data-overlay className={`flex items-center gap-3 rounded-xl border px-3 pt-2 text-sm ${look}`}>
      <div className="min-w-0 flex-1">
        <p className="font-semibold">{says}</p>
        <Link href={href} prefetch={false} className="flex min-h-11 items-center text-ink underline underline-offset-2">
          <AgentText max={80}>{title}</AgentText>
        </Link>
      </div>
      <Button className="mb-2 text-ink" onClick={onDismiss}>
        Dismiss
      </Button>
    </div>
  );
}

function DecisionNotice({ sent, onDismiss }: { sent: SentDecision; onDismiss: () => void }) {
  if (sent.state === "sending") return null;
  const { look, says } = NOTICES[sent.state];
  const reason = sent.reason ?? (sent.state === "unknown" ? "Checking…" : "");
  return (
    <StandingNotice
      {...{ look, onDismiss }}
      says={`${says} ${reason}`}
      href={`/requests/${sent.requestId}`}
      title={sent.title}
    />
  );
}

/** Says on every screen, until dismissed, what became of a decision or a review that was refused or got no reply. */
export function DecisionNotices() {
  const author = useContext(DraftAuthor);
  const decisions = useSentDecisions();
  const [reviews, setReviews] = useLostReviews();
  const checking = !decisions.every(isSettled);
  useEffect(() => {
    if (!checking) return;
    let busy = false;
    const timer = setInterval(async () => {
      if (busy || document.hidden) return;
      busy = true;
      await sentDecisionsOf(author).checkAll();
      busy = false;
    }, CHECK_MS);
    return () => clearInterval(timer);
  }, [author, checking]);
  if (reviews.length === 0 && decisions.every(({ state }) => state === "sending")) return null;
  return (
    <div className="sticky top-[env(safe-area-inset-top)] z-30 max-h-[50dvh] shrink-0 space-y-2 overflow-y-auto pt-2">
      {decisions.map((sent) => (
        <DecisionNotice key={sent.requestId} sent={sent} onDismiss={() => sentDecisionsOf(author).dismiss(sent)} />
      ))}
      {reviews.map((lost) => (
        <StandingNotice
          key={lost.runId}
          look={lost.unanswered ? NOTICES.unknown.look : BAD}
          says={`Your review ${lost.unanswered ? "may not have been" : "was not"} recorded. ${lost.reason}`}
          href={`/runs/${lost.runId}`}
          title={lost.title}
          onDismiss={() => setReviews(reviews.filter((other) => other !== lost))}
        />
      ))}
    </div>
  );
}
