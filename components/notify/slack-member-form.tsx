"use client";

import { useState } from "react";
import { Field } from "@/components/ui/field";
import { Form } from "@/components/ui/form";
import { Notice } from "@/components/ui/notice";
import { useWrite } from "@/components/ui/use-write";

export function SlackMemberForm({ memberId }: { memberId: string | null }) {
  const state = useWrite();
  const [saved, setSaved] = useState(false);
  async function save(field: (name: string) => string) {
    setSaved((await state.write("PUT", "/api/v1/me/slack", { memberId: field("memberId").trim() || null })).ok);
  }
  return (
    <Form submit="Save the member ID" variant="secondary" state={state} onSubmit={save}>
      <Field
        label="Your Slack member ID"
        name="memberId"
        autoComplete="off"
        autoCapitalize="characters"
        placeholder="U012AB3CDE"
        defaultValue={memberId ?? ""}
        onChange={() => setSaved(false)}
        hint="To be mentioned when a request is put to you. In Slack, open your profile, then ⋮ and Copy member ID."
      />
      {saved && (
        <div role="status">
          <Notice tone="good" title="Saved." />
        </div>
      )}
    </Form>
  );
}
