"use client";

import { MessageSquare } from "lucide-react";
import { useState } from "react";
import { Sentence } from "@/components/agent-text/text";
import { Button, ButtonLink } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { ErrorText } from "@/components/ui/notice";
import { TapGuard } from "@/components/ui/tap-guard";
import { useSheet } from "@/components/ui/use-sheet";
import { versionOf } from "@/lib/present/review";
import { tabLink } from "@/lib/present/run-tabs";
import { useSeenTree } from "./seen-tree";
import { SendBackForm, sendBackLabel } from "./send-back-form";
import { draftInWords, type ReviewTarget, useReview } from "./use-review";

interface Props extends ReviewTarget {
  /** What to say before Accept. */
  concerns: string[];
  /** For a run that has exited: how what is sent back can reach it. The person then stays, to see that through. */
  exitedHint?: string;
  /** Whether the latest snapshot has a diff to show, and whether that tab is open. */
  diff: "none" | "elsewhere" | "open";
}

function Outdated({ runId, diff, ...work }: Props) {
  const { setSeen } = useSeenTree();
  if (diff === "open")
    return <p className="flex min-h-11 items-center text-ask text-sm">Load the latest changes to review them.</p>;
  return (
    <div role="status" className="flex items-center justify-between gap-3">
      <p className="text-ask text-sm">The work has changed since you opened it.</p>
      {diff === "none" ? (
        <Button className="shrink-0" onClick={() => setSeen(versionOf(work))}>
          Review it
        </Button>
      ) : (
        <ButtonLink className="shrink-0" href={tabLink(runId, "changes")}>
          See the changes
        </ButtonLink>
      )}
    </div>
  );
}

function Buttons({ concerns, exitedHint, diff: _, ...target }: Props) {
  const { draft, send, busy, sending, error } = useReview(target);
  const openSheet = useSheet();
  const [asking, setAsking] = useState(false);
  const unsent = draftInWords(draft);
  const warnings = unsent
    ? [...concerns, `The agent will not get your ${unsent}. Only Send back delivers them.`]
    : concerns;
  const sendBack = () =>
    openSheet({
      title: `Send back “${target.title}”`,
      content: (close) => (
        <SendBackForm target={exitedHint ? { ...target, nextHref: null } : target} hint={exitedHint} close={close} />
      ),
    });
  function accept() {
    setAsking(false);
    return send("accepted");
  }
  return (
    <div className="flex flex-col gap-2">
      <ErrorText>{error}</ErrorText>
      <TapGuard fixed className={`grid gap-2 ${draft.comments.length > 0 ? "grid-cols-[1fr_auto]" : "grid-cols-2"}`}>
        <Button
          variant={unsent ? "primary" : "secondary"}
          aria-label={sendBackLabel(draft.comments.length)}
          busy={busy}
          data-focus-key="r"
          onClick={sendBack}
        >
          Send back
          {/* Beside two other buttons, a phone has no room for the word "comments". */}
          {draft.comments.length > 0 && (
            <span className="inline-flex items-center gap-1">
              <MessageSquare aria-hidden className="size-4" /> {draft.comments.length}
            </span>
          )}
        </Button>
        <Button
          variant={warnings.length > 0 ? "secondary" : "primary"}
          busy={busy}
          data-focus-key="a"
          onClick={warnings.length > 0 ? () => setAsking(true) : accept}
        >
          {sending ? "Sending…" : "Accept"}
        </Button>
      </TapGuard>
      <Dialog open={asking} onClose={() => setAsking(false)} title="Accept it as it is?">
        {[...new Set(warnings)].map((warning) => (
          <p key={warning}>
            <Sentence>{warning}</Sentence>
          </p>
        ))}
        <TapGuard fixed className="grid gap-2">
          <Button variant="primary" onClick={accept}>
            Accept anyway
          </Button>
          <Button onClick={() => setAsking(false)}>Cancel</Button>
        </TapGuard>
      </Dialog>
    </div>
  );
}

/** Send back and Accept, for as long as the run's latest snapshot, `tree`, is the one that the person has seen. */
export function ReviewButtons(props: Props) {
  return useSeenTree().seen === versionOf(props) ? <Buttons {...props} /> : <Outdated {...props} />;
}
