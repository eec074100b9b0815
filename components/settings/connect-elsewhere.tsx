"use client";

import { useState } from "react";
import { OwnerSelect } from "@/components/owners/owner-select";
import { CodeBlock } from "@/components/ui/code-block";
import { Field, Select } from "@/components/ui/field";
import { Form } from "@/components/ui/form";
import { useWrite } from "@/components/ui/use-write";
import type { PersonName } from "@/lib/protocol/fields";

interface Props {
  command: string;
  projects: string[];
  people: PersonName[];
  tokenNames: string[];
}

function unusedName(taken: string[]): string {
  let number = 1;
  while (taken.includes(`Machine ${number}`)) number += 1;
  return `Machine ${number}`;
}

/** Makes an agent token and shows it once, at the end of `command`. */
export function ConnectElsewhere({ command, projects, people, tokenNames }: Props) {
  const state = useWrite();
  // Chosen once, so that a repeat after a lost reply is the same write.
  const [suggestedName] = useState(() => unusedName(tokenNames));
  const [token, setToken] = useState<string | null>(null);
  async function makeToken(field: (name: string) => string) {
    const path = `/api/v1/projects/${field("project") || projects[0]}/tokens`;
    const made = await state.write<{ token: string }>("POST", path, {
      name: field("name"),
      ownerId: field("ownerId") || undefined,
    });
    if (made.ok) setToken(made.data.token);
  }
  if (token) {
    return (
      <>
        <CodeBlock copy={`${command} ${token}`}>{`${command} ${token}`}</CodeBlock>
        <p className="text-muted text-sm">
          The token is shown only this once. It can report and ask, and never decide.
        </p>
      </>
    );
  }
  return (
    <Form submit="Make a token and show the command" variant="secondary" state={state} onSubmit={makeToken}>
      <Field
        label="Token's name"
        name="name"
        required
        maxLength={200}
        autoComplete="off"
        defaultValue={suggestedName}
        hint="Name it after the machine, so that you know which to revoke."
      />
      {projects.length > 1 && (
        <Select label="Project" name="project">
          {projects.map((name) => (
            <option key={name}>{name}</option>
          ))}
        </Select>
      )}
      <OwnerSelect people={people} />
    </Form>
  );
}
