// Where a run came from: its job, commit and pull request, and who started it.
import type { CiJob, EventOf } from "@/lib/protocol/events";
import { clip } from "@/lib/text/format";
import { isObject } from "@/lib/values/json";
import type { RunFacts } from "../state/run-state";

const ORIGIN_FIELDS = ["jobUrl", "commitUrl", "pullRequestUrl", "startedBy"] as const;
const CI_FIELDS = [...ORIGIN_FIELDS, "repo", "branch", "commit"] as const;
const WEB_LINK = /^https?:\/\/\S{1,1000}$/i;

/** Release 0.1.0 stored fields of these names unchecked, so a log may hold anything there. */
function usableFields(source: unknown, fields: readonly (keyof CiJob)[]): CiJob {
  const usable: CiJob = {};
  for (const field of fields) {
    const value = isObject(source) && source[field];
    if (typeof value !== "string" || !value.trim()) continue;
    if (!field.endsWith("Url")) usable[field] = clip(value, 200);
    else if (WEB_LINK.test(value)) usable[field] = value;
  }
  return usable;
}

/** A later job takes the place of an earlier one whole, so that no pull request is shown with another's job. */
export function updateOrigin(facts: RunFacts, event: EventOf<"run.started">): void {
  Object.assign(facts, usableFields(event, ORIGIN_FIELDS));
  if (isObject(event.ci)) facts.ci = usableFields(event.ci, CI_FIELDS);
}

/** What the sender stated wins over what it read from its CI service, in whichever order they came. */
export const originOf = (facts: RunFacts) => ({
  ...usableFields(facts.ci, ORIGIN_FIELDS),
  ...usableFields(facts, ORIGIN_FIELDS),
  repo: facts.repo ?? facts.ci?.repo ?? null,
  branch: facts.branch ?? facts.ci?.branch ?? null,
  commit: facts.commit ?? facts.ci?.commit ?? null,
});

export const originTexts = (event: EventOf<"run.started">) =>
  [usableFields(event, ORIGIN_FIELDS), usableFields(event.ci, CI_FIELDS)].flatMap((fields) => Object.values(fields));
