import type { ProjectContents } from "@/lib/protocol/access";
import { plural } from "@/lib/text/format";

const listed = (parts: string[]) => new Intl.ListFormat("en-GB").format(parts);

/** What deleting a project does, a sentence for each consequence that it has. */
export function deletionText(
  runs: number,
  { rules, schedules, tokens, hosts, destinations }: ProjectContents,
): string[] {
  const counts = { run: runs, rule: rules, schedule: schedules, "agent token": tokens, machine: hosts };
  const gone = Object.entries(counts).flatMap(([noun, count]) => (count > 0 ? [plural(count, noun)] : []));
  const sentences = [gone.length > 0 ? `This deletes ${listed(gone)}.` : "The project is empty."];
  if (tokens > 0)
    sentences.push("Its agents can no longer report or ask, until they are connected to another project.");
  if (destinations.length > 0) {
    const names = listed(destinations.map((name) => `“${name}”`));
    sentences.push(`${names} will get no more notifications, being limited to this project.`);
  }
  return sentences;
}
