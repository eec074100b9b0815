"use client";

import { Button } from "@/components/ui/button";
import { TextArea } from "@/components/ui/field";
import { ErrorText } from "@/components/ui/notice";
import { useDraft } from "@/components/ui/use-draft";
import { useWrite } from "@/components/ui/use-write";

/** Words for an agent whose turn has ended. They travel as a steer. */
export function ReplyForm({ runId, suggestion }: { runId: string; suggestion: string | null }) {
  const [text, setText] = useDraft(`reply.${runId}`, "");
  const { write, busy, error } = useWrite();
  async function send() {
    if ((await write("POST", `/api/v1/runs/${runId}/directives`, { kind: "steer", text })).ok) setText(null);
  }
  return (
    <div className="relative space-y-2">
      <div className="grid grid-cols-[1fr_auto] items-end gap-2">
        <TextArea
          label="Reply to the agent"
          hideLabel
          placeholder="Reply to the agent"
          rows={1}
          maxLength={16_000}
          value={text}
          onChange={(event) => setText(event.target.value)}
        />
        {suggestion && !text ? (
          <Button busy={busy} onClick={() => setText(suggestion)}>
            Suggest
          </Button>
        ) : (
          <Button variant="primary" busy={busy} disabled={!text.trim()} onClick={send}>
            Send
          </Button>
        )}
      </div>
      <ErrorText>{error}</ErrorText>
    </div>
  );
}
