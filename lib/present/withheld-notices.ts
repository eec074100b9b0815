// Tells an owner which shared destinations get nothing of a restricted project, beside both.
import type { ProjectSummary } from "../protocol/access";
import type { Destination } from "../protocol/notify";
import { getsNoticesOf } from "../protocol/projects";

const listed = (all: { name: string }[]) => new Intl.ListFormat("en-GB").format(all.map(({ name }) => name));

const covers = ({ channel, preferences }: Destination, { name }: ProjectSummary) =>
  channel !== "push" && (preferences.project === null || preferences.project === name);

/** The ntfy, Slack and webhook destinations that would get its notices if it were not restricted. */
export const sharedDestinationsOf = (project: ProjectSummary, all: Destination[]) =>
  all.filter((destination) => covers(destination, project));

export function withheldFromDestinations(project: ProjectSummary, all: Destination[]): string | null {
  const without = sharedDestinationsOf(project, all).filter(({ id }) => !getsNoticesOf(project, id));
  return without.length > 0 ? `Its notices do not go to ${listed(without)}. Allow that under Who is asked.` : null;
}

export function restrictedProjectsLine(destination: Destination, all: ProjectSummary[]): string | null {
  const restricted = all.filter((project) => project.restricted && covers(destination, project));
  const allowed = restricted.filter((project) => getsNoticesOf(project, destination.id));
  const withheld = restricted.filter((project) => !allowed.includes(project));
  const named = (some: ProjectSummary[]) => `the restricted project${some.length > 1 ? "s" : ""} ${listed(some)}`;
  const sentences = [
    allowed.length > 0 && `Whoever reads it sees notices of ${named(allowed)}.`,
    withheld.length > 0 && `It gets nothing of ${named(withheld)}. Allow that under Projects, Who is asked.`,
  ];
  return sentences.filter(Boolean).join(" ") || null;
}
