"use client";

import { Button } from "@/components/ui/button";
import { TextArea } from "@/components/ui/field";
import { ErrorText } from "@/components/ui/notice";
import { TapGuard } from "@/components/ui/tap-guard";
import { commentLine } from "@/lib/present/work-sentences";
import { plural } from "@/lib/text/format";
import { type ReviewTarget, useReview } from "./use-review";

export const sendBackLabel = (comments: number) =>
  `Send back${comments > 0 ? ` · ${plural(comments, "comment")}` : ""}`;

/** `hint` says how it will reach the agent. */
export function SendBackForm({ target, hint, close }: { target: ReviewTarget; hint?: string; close: () => void }) {
  const { draft, send, busy, sending, error } = useReview(target);
  const { note, setNote, comments } = draft;
  return (
    <>
      {comments.length > 0 && (
        <p className="line-clamp-6 whitespace-pre-line rounded-xl bg-ask-soft px-3 py-2 text-sm">
          {comments.map(commentLine).join("\n")}
        </p>
      )}
      <TextArea
        label={comments.length > 0 ? "Anything else for the agent?" : "What should the agent change?"}
        hint={hint}
        className="min-h-24"
        maxLength={16_000}
        readOnly={sending}
        value={note}
        onChange={({ target }) => setNote(target.value)}
      />
      <ErrorText>{error}</ErrorText>
      {/* It opens where the button that opened it stood. */}
      <TapGuard fixed className="grid">
        <Button
          variant="primary"
          busy={busy}
          disabled={!note.trim() && comments.length === 0}
          onClick={async () => (await send("sent_back")) && close()}
        >
          {sending ? "Sending…" : sendBackLabel(comments.length)}
        </Button>
      </TapGuard>
    </>
  );
}
