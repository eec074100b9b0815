"use client";

import { useState } from "react";
import { ConfirmButton } from "@/components/ui/confirm-button";
import { useWrite } from "@/components/ui/use-write";
import type { Member } from "@/lib/protocol/access";
import { DialogButton } from "./dialog-button";
import { Form } from "./form";
import { RoleSelect } from "./role-select";

function ManageForm({ person, close }: { person: Member; close: () => void }) {
  const state = useWrite();
  const [role, setRole] = useState(person.role);
  const path = `/api/v1/people/${person.id}`;
  const save = async () => (await state.write("PATCH", path, { role })).ok && close();
  return (
    <>
      <Form submit="Save the role" disabled={role === person.role} state={state} onSubmit={save}>
        <RoleSelect role={role} onChange={setRole} />
      </Form>
      <ConfirmButton
        label="Remove…"
        className="w-full text-bad"
        title={`Remove ${person.name}?`}
        confirm="Remove"
        call={{ method: "DELETE", path }}
      >
        They are signed out at once, and their personal tokens and invitations stop working. Their decisions stay in the
        audit log. Agent tokens that they made keep working.
      </ConfirmButton>
    </>
  );
}

export function ManagePerson({ person }: { person: Member }) {
  return (
    <DialogButton label="Change" title={person.name}>
      {(close) => <ManageForm person={person} close={close} />}
    </DialogButton>
  );
}
