"use client";

import { Pencil } from "lucide-react";
import { DialogButton } from "@/components/ui/dialog-button";
import { Field } from "@/components/ui/field";
import { Form } from "@/components/ui/form";
import { useWrite } from "@/components/ui/use-write";
import { head } from "@/lib/text/format";

const TITLE_CHARS = 200;

interface Props {
  runId: string;
  title: string;
}

function RenameForm({ runId, title, onSaved }: Props & { onSaved: () => void }) {
  const state = useWrite();
  async function save(field: (name: string) => string) {
    if ((await state.write("PATCH", `/api/v1/runs/${runId}`, { title: field("title") })).ok) onSaved();
  }
  return (
    <Form submit="Save" state={state} onSubmit={save}>
      <Field label="Title" name="title" required maxLength={TITLE_CHARS} defaultValue={head(title, TITLE_CHARS)} />
    </Form>
  );
}

/** For a reviewer. */
export function RenameRun(props: Props) {
  return (
    <DialogButton
      label={<Pencil role="img" aria-label="Rename" className="size-4" />}
      variant="quiet"
      title="Rename this run"
    >
      {(close) => <RenameForm {...props} onSaved={close} />}
    </DialogButton>
  );
}
