"use client";

import { useState } from "react";
import { OwnerSelect } from "@/components/owners/owner-select";
import { DialogButton } from "@/components/ui/dialog-button";
import { Field, Select } from "@/components/ui/field";
import { Form } from "@/components/ui/form";
import { useWrite } from "@/components/ui/use-write";
import type { PersonName } from "@/lib/protocol/fields";
import { ShownOnce } from "../ui/shown-once";

interface Props {
  projects?: string[];
  people?: PersonName[];
}

function TokenForm({ projects, people = [], close }: Props & { close: () => void }) {
  const state = useWrite();
  const [token, setToken] = useState<string | null>(null);
  async function make(field: (name: string) => string) {
    const path = projects ? `/api/v1/projects/${field("project")}/tokens` : "/api/v1/tokens";
    const result = await state.write<{ token: string }>("POST", path, {
      name: field("name"),
      ownerId: field("ownerId") || undefined,
    });
    if (result.ok) setToken(result.data.token);
  }
  if (token) {
    return (
      <ShownOnce secret={token} onDone={close}>
        {projects
          ? "Set it as LOOPWATCH_TOKEN where the agent runs."
          : "It acts as you, so keep it where no agent can read it."}
      </ShownOnce>
    );
  }
  return (
    <Form submit="Make the token" state={state} onSubmit={make}>
      <Field
        label="Name"
        name="name"
        required
        maxLength={200}
        autoComplete="off"
        hint="Where it will be used, so that you know which to revoke."
      />
      {projects && (
        <Select label="Project" name="project" required>
          {projects.map((project) => (
            <option key={project}>{project}</option>
          ))}
        </Select>
      )}
      <OwnerSelect people={people} />
    </Form>
  );
}

/** With `projects` it makes an agent token for one of them, and otherwise a personal token. */
export function NewTokenButton({ projects, people }: Props) {
  const label = projects ? "New agent token" : "New personal token";
  return (
    <DialogButton label={label} title={label}>
      {(close) => <TokenForm projects={projects} people={people} close={close} />}
    </DialogButton>
  );
}
