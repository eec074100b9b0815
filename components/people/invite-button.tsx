"use client";

import { useState } from "react";
import { Field } from "@/components/ui/field";
import { LocalTime } from "@/components/ui/local-time";
import { ShownOnce } from "@/components/ui/shown-once";
import { useWrite } from "@/components/ui/use-write";
import type { Invitation, Role } from "@/lib/protocol/access";
import { DialogButton } from "../ui/dialog-button";
import { Form } from "../ui/form";
import { RoleSelect } from "./role-select";

type CreatedInvitation = Invitation & { url: string };

function InviteForm({ provider, close }: { provider?: string; close: () => void }) {
  const state = useWrite();
  const [role, setRole] = useState<Role>("reviewer");
  const [made, setMade] = useState<CreatedInvitation | null>(null);
  async function invite(field: (name: string) => string) {
    const result = await state.write<CreatedInvitation>("POST", "/api/v1/invitations", { email: field("email"), role });
    if (result.ok) setMade(result.data);
  }
  if (made) {
    return (
      <ShownOnce secret={made.url} onDone={close}>
        Send this link to {made.email} yourself. It works once{!provider && ", for whoever opens it,"} until{" "}
        <LocalTime at={made.expiresAt} />.{provider && ` Until then they can also just sign in with ${provider}.`}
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
        hint={`${provider ? `That of their ${provider} account` : "They sign in with it"}. Loopwatch sends no mail.`}
      />
      <RoleSelect role={role} onChange={setRole} />
    </Form>
  );
}

/** `provider` is the label of single sign-on, where that is set up. */
export function InviteButton({ provider }: { provider?: string }) {
  return (
    <DialogButton label="Invite" variant="primary" title="Invite someone">
      {(close) => <InviteForm provider={provider} close={close} />}
    </DialogButton>
  );
}
