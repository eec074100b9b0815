"use client";

import { Button } from "@/components/ui/button";
import { TextArea } from "@/components/ui/field";
import { Form } from "@/components/ui/form";
import { useDraft } from "@/components/ui/use-draft";
import { useHydrated } from "@/components/ui/use-hydrated";
import { useSheet } from "@/components/ui/use-sheet";
import { useWrite } from "@/components/ui/use-write";
import type { Verdict } from "@/lib/protocol/runs";

type Props = { runId: string } & Pick<Verdict, "id" | "round" | "ok">;

function MarkForm({ runId, id, ok, close }: Props & { close: () => void }) {
  const state = useWrite();
  const [note, setNote] = useDraft(`wrong.${runId}.${id}`, "");
  async function send() {
    if (!(await state.write("POST", `/api/v1/runs/${runId}/verdicts/wrong`, { verdict: id, note })).ok) return;
    setNote(null);
    close();
  }
  return (
    <Form submit="Mark it as wrong" variant="danger" state={state} disabled={!note.trim()} onSubmit={send}>
      <p>
        {ok
          ? "This pass will verify nothing until its checks report again."
          : "It stays a failure: only a new verdict can make the run verified."}{" "}
        The mark goes into the audit log, and cannot be taken back.
      </p>
      <TextArea
        label="Why is it wrong?"
        name="note"
        className="min-h-24"
        maxLength={4000}
        value={note}
        onChange={({ target }) => setNote(target.value)}
      />
    </Form>
  );
}

export function MarkWrongButton(props: Props) {
  const openSheet = useSheet();
  const open = () =>
    openSheet({ title: `Is round ${props.round} wrong?`, content: (close) => <MarkForm {...props} close={close} /> });
  return (
    <Button busy={!useHydrated()} onClick={open}>
      Mark as wrong…
    </Button>
  );
}
