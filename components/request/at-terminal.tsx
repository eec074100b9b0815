import { SquareTerminal } from "lucide-react";
import { Words } from "@/components/agent-text/text";
import { Notice } from "@/components/ui/notice";

/** Stands in for the buttons of a prompt that its harness takes no remote answer to. */
export function AtTerminal({ host }: { host: string | null }) {
  return (
    <Notice tone="ask" icon={SquareTerminal} title="Answer at the terminal">
      An answer from here cannot reach this prompt
      {host && (
        <>
          {" on "}
          <Words max={80}>{host}</Words>
        </>
      )}
      .
    </Notice>
  );
}
