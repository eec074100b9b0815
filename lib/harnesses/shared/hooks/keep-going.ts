import { LOOPING_REASONS } from "@/lib/core/detectors/looping-reasons";
import type { Standing } from "@/lib/protocol/hosts";
import { clip } from "@/lib/text/format";

const NAMES_SHOWN = 10;

/** `why` a person is asked, in a sentence. `details` are Markdown, and follow the agent's last message. */
export type Question = { kind: "ask"; why: string; details?: string };
export type KeepGoing = { kind: "send_back"; text: string } | Question;

/**
 * For an unattended agent that stopped without a reason. `sentBackAt` is its count of tool calls when it was last sent
 * back, and `cli` is how it can call Loopwatch.
 */
export function keepGoing({ run, failures }: Standing, sentBackAt: number | undefined, cli: string): KeepGoing {
  const open = run?.findings.filter((finding) => finding.open && !finding.dismissed) ?? [];
  if (open.some(({ level, reason }) => level === "stuck" && LOOPING_REASONS.includes(reason))) {
    return { kind: "ask", why: "The agent stopped while going in circles." };
  }
  if (sentBackAt !== undefined && (run?.toolCalls ?? 0) <= sentBackAt) {
    return { kind: "ask", why: "The agent was sent back to work and stopped again without doing any." };
  }
  const failing = failures.slice(0, NAMES_SHOWN).map(({ name, failing }) => {
    const tests = failing.slice(0, NAMES_SHOWN).map((test) => clip(test, 80));
    return `- ${name}${tests.length > 0 ? `: ${tests.join(", ")}` : ""}`;
  });
  const lines = [
    "You ended your turn without saying why, and nobody is there to prompt you. Carry on with the task.",
    ...(failing.length > 0 ? ["These checks are failing:", ...failing] : []),
    `To stop, first run \`${cli} idle REASON "a sentence"\`, where REASON is no_work, needs_person or resource_down.`,
  ];
  return { kind: "send_back", text: lines.join("\n") };
}
