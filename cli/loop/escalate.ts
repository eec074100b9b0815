import { type CheckOutcome, describeCheck, describeVerdict, type Verdict } from "@/cli/checks/run-checks";
import type { Answer, Ask } from "@/lib/sdk";
import { clip, plural, tail } from "@/lib/text/format";
import { type AgentResult, describeAgent } from "./attempt";

const MORE = "More attempts";
const GIVE_UP = "Give up";
const SHOWN = { checks: 10, names: 8, chars: 1200 };

export type NextStep = { kind: "more"; hint: string | null } | { kind: "steered" } | { kind: "give_up"; why: string };

/** Why the loop cannot go on by itself: as a question's title and context, and as the run's summary if it ends there. */
export type Obstacle = { title: string; context: string; summary: string };

export function agentFailed(agent: AgentResult): Obstacle {
  const summary = describeAgent(agent) ?? "";
  const output = lastLines(agent.output);
  const context = ["The agent itself failed, so this says nothing about the work.", output && fenced(output)];
  return { title: `${clip(summary, 160)} Keep trying?`, context: context.filter(Boolean).join("\n\n"), summary };
}

export function checksFailed(verdict: Verdict, agent: AgentResult, attemptsMade: number): Obstacle {
  const { failures, brokenEnvironment } = verdict;
  const ending = describeAgent(agent);
  const details = [ending, ...failures.slice(0, SHOWN.checks).map(describeFailure)].filter(Boolean).join("\n\n");
  if (brokenEnvironment) {
    const summary = `The checks cannot run, because ${failures[0]?.missing}.`;
    const context = `The machine lacks something, so this says nothing about the work.\n\n${details}`;
    return { title: `${clip(summary, 160)} Keep trying?`, context, summary };
  }
  const names = clip(failures.map((check) => check.name).join(", "), 80);
  const attempts = plural(attemptsMade, "attempt");
  return {
    title: `Still failing after ${attempts}: ${names}. Keep trying?`,
    context: details,
    summary: [`After ${attempts}: ${describeVerdict(verdict)}`, ending].filter(Boolean).join(" "),
  };
}

export function escalation({ title, context }: Obstacle, more: number): Ask {
  return {
    kind: "question",
    title,
    context,
    endsRunIfRejected: true,
    questions: [
      {
        id: "answer",
        text: "Keep trying? What you write reaches the agent as a hint.",
        options: [
          { label: MORE, description: `Up to ${more} more, then it asks again.` },
          { label: GIVE_UP, description: "End the run here.", endsRun: true },
        ],
      },
    ],
  };
}

function describeFailure(check: CheckOutcome): string {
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

export function nextStepFrom(answer: Answer): NextStep {
  if (answer.outcome === "expired") return { kind: "give_up", why: "Nobody answered in time." };
  if (!("by" in answer)) return { kind: "give_up", why: "The question was withdrawn." };
  const texts = Object.values(answer.answers ?? {}).flat();
  const is = (label: string) => (text: string) => text.trim().toLowerCase() === label.toLowerCase();
  if (answer.outcome !== "answered" || texts.some(is(GIVE_UP))) {
    return { kind: "give_up", why: `${answer.by.name} gave up${answer.note ? `: ${answer.note}` : "."}` };
  }
  const hint = [...texts.filter((text) => !is(MORE)(text)), answer.note ?? ""].join("\n").trim();
  return { kind: "more", hint: hint || null };
}
