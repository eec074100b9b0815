import { type Checked, describeCheck } from "@/cli/checks/run-checks";
import { clip, plural, tail } from "@/lib/protocol/text";
import type { Answer, Ask } from "@/lib/sdk";

const MORE = "More attempts";
const GIVE_UP = "Give up";
const SHOWN = { checks: 10, names: 8, chars: 1200 };

export type Next = { kind: "more"; hint: string | null } | { kind: "steered" } | { kind: "give_up"; why: string };

export function escalation(faults: Checked[], made: number, more: number): Ask {
  const names = clip(faults.map((check) => check.name).join(", "), 80);
  return {
    kind: "question",
    title: `Still failing after ${plural(made, "attempt")}: ${names}. Keep trying?`,
    context: faults.slice(0, SHOWN.checks).map(describeFault).join("\n\n"),
    questions: [
      {
        id: "answer",
        text: "Keep trying? What you write reaches the agent as a hint.",
        options: [
          { label: MORE, description: `Up to ${more} more, then it asks again.` },
          { label: GIVE_UP, description: "End the run here." },
        ],
      },
    ],
  };
}

function describeFault(check: Checked): string {
  const failing = check.failing ?? [];
  const more = failing.length > SHOWN.names ? [`… and ${failing.length - SHOWN.names} more`] : [];
  const blocks = [[...failing.slice(0, SHOWN.names), ...more].join("\n"), lastLines(check.output)];
  return [`The check ${describeCheck(check)}.`, ...blocks.filter(Boolean).map(fenced)].join("\n\n");
}

function lastLines(output: string): string {
  const end = tail(output, SHOWN.chars);
  return (end === output ? end : end.slice(end.indexOf("\n") + 1)).trim();
}

/** With a fence longer than any in the text, so that output cannot pass for the loop's own words. */
function fenced(text: string): string {
  const fence = "`".repeat(Math.max(2, ...(text.match(/`+/g) ?? []).map((run) => run.length)) + 1);
  return `${fence}\n${text}\n${fence}`;
}

export function readNext(answer: Answer): Next {
  if (answer.outcome === "expired") return { kind: "give_up", why: "Nobody answered in time." };
  if (!("by" in answer)) return { kind: "give_up", why: "The question was withdrawn." };
  const said = Object.values(answer.answers ?? {}).flat();
  const is = (label: string) => (text: string) => text.trim().toLowerCase() === label.toLowerCase();
  if (answer.outcome !== "answered" || said.some(is(GIVE_UP))) {
    return { kind: "give_up", why: `${answer.by.name} gave up${answer.note ? `: ${answer.note}` : "."}` };
  }
  const hint = [...said.filter((text) => !is(MORE)(text)), answer.note ?? ""].join("\n").trim();
  return { kind: "more", hint: hint || null };
}
