"use client";

import { useState } from "react";
import { Button } from "@/components/ui/button";
import { ConfirmButton } from "@/components/ui/confirm-button";
import { Dialog } from "@/components/ui/dialog";
import { TextArea } from "@/components/ui/field";
import { ErrorText } from "@/components/ui/notice";
import { useDraft } from "@/components/ui/use-draft";
import { useWrite } from "@/components/ui/use-write";
import { WriteButton } from "@/components/ui/write-button";

interface Target {
  runId: string;
  /** Named in each dialog, in case the list moved under the tap. */
  title: string;
}

const directivesOf = (runId: string) => `/api/v1/runs/${runId}/directives`;

export function StopButton({ runId, title }: Target) {
  const call = { method: "POST", path: directivesOf(runId), body: { kind: "stop" } } as const;
  return (
    <ConfirmButton label="Stop" title="Stop this run?" confirm="Stop the run" call={call}>
      “{title}” and its child runs end as cancelled, once their harness hears of it.
    </ConfirmButton>
  );
}

export function CloseButton({ runId, title }: Target) {
  const call = { method: "POST", path: `/api/v1/runs/${runId}/close` } as const;
  return (
    <ConfirmButton label="Close run" title="Close this run?" confirm="Close the run" call={call}>
      For a run whose process is gone. “{title}” is marked finished and its requests are withdrawn. Nothing is sent to
      the agent, and the run opens again if it reports more work.
    </ConfirmButton>
  );
}

export function PauseButton({ runId, paused }: { runId: string; paused: boolean }) {
  const call = { method: "POST", path: directivesOf(runId), body: { kind: paused ? "resume" : "pause" } } as const;
  return <WriteButton label={paused ? "Resume" : "Pause"} {...call} />;
}

export function SteerButton({
  runId,
  title,
  suggestion,
  main,
  replyTo,
}: Target & {
  suggestion: string | null;
  main?: boolean;
  /** Given when the agent's turn has ended: its last words, which may be none. */
  replyTo?: string;
}) {
  const replying = replyTo !== undefined;
  const wait = replying
    ? "Its turn has ended, so this is queued until its harness can wake it."
    : "It is queued until the harness confirms it.";
  const [open, setOpen] = useState(false);
  const [text, setText] = useDraft(`steer.${runId}`, suggestion ?? "");
  const { write, busy, error } = useWrite();
  async function send() {
    if (!(await write("POST", directivesOf(runId), { kind: "steer", text })).ok) return;
    setText(null);
    setOpen(false);
  }
  return (
    <>
      <Button
        variant={main ? "primary" : "secondary"}
        busy={busy}
        data-shortcut={main ? "s" : undefined}
        onClick={() => setOpen(true)}
      >
        {replying ? "Reply" : "Steer"}
      </Button>
      <Dialog open={open} onClose={() => setOpen(false)} title={`${replying ? "Reply to" : "Steer"} “${title}”`}>
        {replyTo && (
          <blockquote className="whitespace-pre-line border-edge border-l-2 pl-3 text-muted text-sm">
            {replyTo}
          </blockquote>
        )}
        <TextArea
          label="Message for the agent"
          hint={`${text === suggestion ? "Suggested from the finding. " : ""}${wait}`}
          className="min-h-28"
          maxLength={16_000}
          value={text}
          onChange={(event) => setText(event.target.value)}
        />
        <ErrorText>{error}</ErrorText>
        <Button variant="primary" className="w-full" busy={busy} disabled={!text.trim()} onClick={send}>
          Send
        </Button>
      </Dialog>
    </>
  );
}
