"use client";

import { useState } from "react";
import { Button } from "@/components/ui/button";
import { CodeBlock } from "@/components/ui/code-block";
import { ErrorText } from "@/components/ui/notice";
import { useWrite } from "@/components/ui/use-write";

/** Makes an agent token, and shows it once, in a command that needs nothing installed. */
export function AskFromElsewhere({ project }: { project: string }) {
  const { write, busy, error } = useWrite();
  const [command, setCommand] = useState<string | null>(null);
  async function makeToken() {
    const path = `/api/v1/projects/${encodeURIComponent(project)}/tokens`;
    const made = await write<{ token: string }>("POST", path, {
      name: `Made on the Now screen, ${new Date().toLocaleDateString()}`,
    });
    if (!made.ok) return;
    const lines = [
      `export LOOPWATCH_URL=${location.origin}`,
      `export LOOPWATCH_TOKEN=${made.data.token}`,
      `curl "$LOOPWATCH_URL/api/v1/requests" -H "Authorization: Bearer $LOOPWATCH_TOKEN" -d '{"run":"hello","kind":"approval","title":"Can you see this?"}'`,
    ];
    setCommand(lines.join("\n"));
  }
  if (!command) {
    return (
      <>
        <Button busy={busy} onClick={makeToken}>
          Make an agent token
        </Button>
        <ErrorText>{error}</ErrorText>
      </>
    );
  }
  return (
    <>
      <CodeBlock copy={command}>{command}</CodeBlock>
      <p className="text-muted text-sm">The token is shown only this once. It can report and ask, and never decide.</p>
    </>
  );
}
