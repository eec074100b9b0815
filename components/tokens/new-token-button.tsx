"use client";

import { useState } from "react";
import { DialogButton } from "@/components/people/dialog-button";
import { Form } from "@/components/people/form";
import { Field, Select } from "@/components/ui/field";
import { useWrite } from "@/components/ui/use-write";
import { ShownOnce } from "./shown-once";

function TokenForm({ projects, close }: { projects?: string[]; close: () => void }) {
  const state = useWrite();
  const [token, setToken] = useState<string | null>(null);
  async function make(field: (name: string) => string) {
    const path = projects ? `/api/v1/projects/${field("project")}/tokens` : "/api/v1/tokens";
    const result = await state.write<{ token: string }>("POST", path, { name: field("name") });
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
    </Form>
  );
}

/** With `projects` it makes an agent token for one of them, and otherwise a personal token. */
export function NewTokenButton({ projects }: { projects?: string[] }) {
  const label = projects ? "New agent token" : "New personal token";
  return (
    <DialogButton label={label} title={label}>
      {(close) => <TokenForm projects={projects} close={close} />}
    </DialogButton>
  );
}
