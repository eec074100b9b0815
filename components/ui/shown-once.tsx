import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { CodeBlock } from "@/components/ui/code-block";
import { Notice } from "@/components/ui/notice";

/** A token or a link of which the server keeps only a hash. */
export function ShownOnce({ secret, onDone, children }: { secret: string; onDone: () => void; children: ReactNode }) {
  return (
    <div role="status" className="grid gap-3">
      <Notice tone="warn" title="Copy it now. It is not shown again.">
        {children}
      </Notice>
      <CodeBlock copy={secret}>{secret}</CodeBlock>
      <Button onClick={onDone}>Done</Button>
    </div>
  );
}
