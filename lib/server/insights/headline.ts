import type { TimeSpent } from "@/lib/protocol/runs";
import { formatHours } from "@/lib/text/format";
import type { Wait } from "./causes";

function periodName(days: number): string {
  if (days === 7) return "this week";
  return days === 1 ? "in the last 24 hours" : `in the last ${days} days`;
}

export function headline(time: TimeSpent, top: Wait | undefined, days: number): string {
  const when = periodName(days);
  if (time.totalMs === 0) return `No agent has been at work ${when}.`;
  const worked = time.workingMs > 0 ? `worked ${formatHours(time.workingMs)}` : "reported no work";
  const waited = time.waitingMs > 0 ? `waited ${formatHours(time.waitingMs)}` : "no wait for a person was reported";
  const share = top && (top.ms === time.waitingMs ? "all" : formatHours(top.ms));
  const first = `Agents ${worked} and ${waited} ${when}${top ? `; ${share} of that was ${top.label}` : ""}.`;
  const mostlyUnknown = time.unknownMs > time.workingMs + time.waitingMs;
  return mostlyUnknown ? `${first} What happened in another ${formatHours(time.unknownMs)} is unknown.` : first;
}
