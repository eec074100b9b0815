"use client";

import { useState } from "react";
import { Button } from "@/components/ui/button";
import { CodeBlock } from "@/components/ui/code-block";
import { Select } from "@/components/ui/field";
import { ErrorText } from "@/components/ui/notice";
import { useWrite } from "@/components/ui/use-write";

/** Makes an agent token and shows it once, at the end of `command`. */
export function ConnectElsewhere({ command, projects }: { command: string; projects: string[] }) {
  const { write, busy, error } = useWrite();
  const [project, setProject] = useState(projects.find((name) => name === "default") ?? projects[0] ?? "");
  const [token, setToken] = useState<string | null>(null);
  async function makeToken() {
    const path = `/api/v1/projects/${encodeURIComponent(project)}/tokens`;
    const made = await write<{ token: string }>("POST", path, { name: "Made to connect an agent" });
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
    <>
      {projects.length > 1 && (
        <Select label="Project" value={project} onChange={({ target }) => setProject(target.value)}>
          {projects.map((name) => (
            <option key={name}>{name}</option>
          ))}
        </Select>
      )}
      <Button busy={busy} onClick={makeToken}>
        Make a token and show the command
      </Button>
      <ErrorText>{error}</ErrorText>
    </>
  );
}
