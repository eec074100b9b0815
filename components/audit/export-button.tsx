"use client";

import { Button } from "@/components/ui/button";
import { CodeBlock } from "@/components/ui/code-block";
import { DialogButton } from "@/components/ui/dialog-button";
import { useDownload } from "@/components/ui/use-download";

const EXPORT = "/api/v1/audit/export";

export function ExportButton({ publicKey }: { publicKey: string }) {
  const command = `loopwatch audit verify --key ${publicKey} FILE`;
  const { start, busy } = useDownload(EXPORT);
  return (
    <DialogButton label="Export" variant="quiet" title="Export the audit log">
      {() => (
        <>
          <p>The whole log, as signed JSON Lines. This command checks the file anywhere, with no server:</p>
          <CodeBlock copy={command}>{command}</CodeBlock>
          <p className="text-muted text-sm">
            Keep the file and the key where this server cannot reach them. They show later whether the log was
            rewritten.
          </p>
          <form action={EXPORT} onSubmit={start} className="grid">
            <Button type="submit" variant="primary" busy={busy}>
              Download
            </Button>
          </form>
        </>
      )}
    </DialogButton>
  );
}
