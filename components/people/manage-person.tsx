"use client";

import { useState } from "react";
import { ConfirmButton } from "@/components/ui/confirm-button";
import { useWrite } from "@/components/ui/use-write";
import type { Member } from "@/lib/protocol/access";
import { DialogButton } from "../ui/dialog-button";
import { Form } from "../ui/form";
import { RoleSelect } from "./role-select";
import { UnlinkButton } from "./unlink-button";

function ManageForm({ person, isLinked, close }: { person: Member; isLinked: boolean; close: () => void }) {
  const state = useWrite();
  const [role, setRole] = useState(person.role);
  const path = `/api/v1/people/${person.id}`;
  const save = async () => (await state.write("PATCH", path, { role })).ok && close();
  return (
    <>
      <Form submit="Save the role" disabled={role === person.role} state={state} onSubmit={save}>
        <RoleSelect role={role} onChange={setRole} />
      </Form>
      {isLinked && <UnlinkButton person={person} />}
      <ConfirmButton
        label="Remove…"
        className="w-full text-bad"
        title={`Remove ${person.name}?`}
        confirm="Remove"
        call={{ method: "DELETE", path }}
      >
        They are signed out at once, and their personal tokens and invitations stop working. Their decisions stay in the
        audit log. Agent tokens keep working and can read their project, so first revoke any that they hold.
      </ConfirmButton>
    </>
  );
}

export function ManagePerson({ person, isLinked }: { person: Member; isLinked: boolean }) {
  return (
    <DialogButton label="Change" title={person.name}>
      {(close) => <ManageForm person={person} isLinked={isLinked} close={close} />}
    </DialogButton>
  );
}
