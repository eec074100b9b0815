import { SquareTerminal } from "lucide-react";
import { AgentText } from "@/components/agent-text/text";
import { Notice } from "@/components/ui/notice";

/** Replaces the buttons when the harness takes the answer only at its terminal. */
export function AtTerminal({ host }: { host: string | null }) {
  return (
    <Notice tone="ask" icon={SquareTerminal} title="Answer at the terminal">
      An answer from here cannot reach this prompt
      {host && (
        <>
          {" on "}
          <AgentText max={80}>{host}</AgentText>
        </>
      )}
      .
    </Notice>
  );
}
