"use client";

import { Button } from "@/components/ui/button";
import { STATE_CALL } from "@/components/ui/call-api";
import { ConfirmButton } from "@/components/ui/confirm-button";
import { TextArea } from "@/components/ui/field";
import { ErrorText } from "@/components/ui/notice";
import { useDraft } from "@/components/ui/use-draft";
import { useHydrated } from "@/components/ui/use-hydrated";
import { useSheet } from "@/components/ui/use-sheet";
import { useWrite } from "@/components/ui/use-write";
import { WriteButton } from "@/components/ui/write-button";

interface Target {
  runId: string;
  /** Each dialog names the run, in case a refresh moved the list just before the tap. */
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
  return <WriteButton label={paused ? "Resume" : "Pause"} options={STATE_CALL} {...call} />;
}

/** A run that waits for its quota takes a resume as the word to try at once. */
export function TryNowButton({ runId }: { runId: string }) {
  const call = { method: "POST", path: directivesOf(runId), body: { kind: "resume" } } as const;
  return <WriteButton label="Try now" variant="primary" options={STATE_CALL} {...call} />;
}

interface Steer {
  runId: string;
  suggestion: string | null;
  /** Given when the agent's turn has ended: its last words, which may be none. */
  replyTo?: string;
}

const useSteerDraft = (runId: string, initial: string) => useDraft(`steer.${runId}`, initial);

function SteerForm({ runId, suggestion, replyTo, close }: Steer & { close: () => void }) {
  const [text, setText] = useSteerDraft(runId, suggestion ?? "");
  const { write, busy, sending, error } = useWrite();
  const wait =
    replyTo === undefined
      ? "It is queued until the harness confirms it."
      : "Its turn has ended, so this is queued until its harness can wake it.";
  async function send() {
    if (!(await write("POST", directivesOf(runId), { kind: "steer", text })).ok) return;
    setText(null);
    close();
  }
  return (
    <>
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
        readOnly={sending}
        value={text}
        onChange={(event) => setText(event.target.value)}
      />
      <ErrorText>{error}</ErrorText>
      <Button variant="primary" className="w-full" busy={busy} disabled={!text.trim()} onClick={send}>
        {sending ? "Sending…" : "Send"}
      </Button>
    </>
  );
}

export function SteerButton({ title, main, ...steer }: Target & Steer & { main?: boolean }) {
  const openSheet = useSheet();
  const [draft] = useSteerDraft(steer.runId, "");
  const replying = steer.replyTo !== undefined;
  const open = () =>
    openSheet({
      title: `${replying ? "Reply to" : "Steer"} “${title}”`,
      content: (close) => <SteerForm key={steer.runId} {...steer} close={close} />,
    });
  return (
    <Button
      variant={main ? "primary" : "secondary"}
      busy={!useHydrated()}
      data-shortcut={main ? "s" : undefined}
      onClick={open}
    >
      <span>
        {replying ? "Reply" : "Steer"}
        {draft.trim() && <span className="block font-normal text-xs">draft</span>}
      </span>
    </Button>
  );
}
