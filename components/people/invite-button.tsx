"use client";

import { useState } from "react";
import { ShownOnce } from "@/components/tokens/shown-once";
import { Field } from "@/components/ui/field";
import { LocalTime } from "@/components/ui/local-time";
import { useWrite } from "@/components/ui/use-write";
import type { Invitation, Role } from "@/lib/protocol/access";
import { DialogButton } from "./dialog-button";
import { Form } from "./form";
import { RoleSelect } from "./role-select";

type Made = Invitation & { url: string };

function InviteForm({ close }: { close: () => void }) {
  const state = useWrite();
  const [role, setRole] = useState<Role>("reviewer");
  const [made, setMade] = useState<Made | null>(null);
  async function invite(field: (name: string) => string) {
    const result = await state.write<Made>("POST", "/api/v1/invitations", { email: field("email"), role });
    if (result.ok) setMade(result.data);
  }
  if (made) {
    return (
      <ShownOnce secret={made.url} onDone={close}>
        Send this link to {made.email} yourself. It works once, for whoever opens it, until{" "}
        <LocalTime at={made.expiresAt} />.
      </ShownOnce>
    );
  }
  return (
    <Form submit="Make the link" state={state} onSubmit={invite}>
      <Field
        label="Email"
        name="email"
        type="email"
        required
        autoComplete="off"
        hint="They sign in with it. Loopwatch sends no mail."
      />
      <RoleSelect role={role} onChange={setRole} />
    </Form>
  );
}

export function InviteButton() {
  return (
    <DialogButton label="Invite" variant="primary" title="Invite someone">
      {(close) => <InviteForm close={close} />}
    </DialogButton>
  );
}
