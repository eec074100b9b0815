import type { AgentRequest } from "../protocol/requests";
import { formatDuration } from "../text/format";

/** Who has been asked, and what comes next. Null where that is everybody, or the reader with nobody to follow. */
export function askedLine({ askedOf, approvers }: AgentRequest, reader: string, now: number): string | null {
  if (!askedOf || askedOf.problem) return null;
  const { to, people, escalatesAt, escalatedAt } = askedOf;
  const names = people.map(({ name, email }) => (email === reader ? "you" : name));
  const asked = new Intl.ListFormat("en-GB").format(names);
  if (to === "approvers") {
    const others = (approvers?.length ?? 0) - people.length;
    const lacking = others > 0 ? ` ${others} of the ${approvers?.length} approvers named may not decide here.` : "";
    return `Asked ${asked}. Nobody else may decide.${lacking}`;
  }
  if (to === "everyone") {
    if (!escalatedAt) return null;
    return asked ? `Asked ${asked}, and then everyone who may decide.` : "Asked everyone who may decide.";
  }
  if (!escalatesAt) return asked === "you" ? null : `Asked ${asked}.`;
  const left = Date.parse(escalatesAt) - now;
  return `Asked ${asked}. Goes to the others ${left >= 1000 ? `in ${formatDuration(left)}` : "now"}.`;
}
