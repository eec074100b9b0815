import type { EventOf } from "@/lib/protocol/events";
import { COMMAND_LEVEL, type ProjectSettings } from "@/lib/protocol/projects";
import { clip } from "@/lib/text/format";
import { trackKey } from "./bounds";
import type { Levels, ProgressMemory } from "./state";
import { about, code } from "./wording";

export const levelsOf = ({ levels = [], minimumLevel }: Partial<ProjectSettings>): Levels | undefined =>
  minimumLevel ? { ranked: levels, minimum: minimumLevel } : undefined;

/** The verdict's level if that is below the minimum, with "" for none. */
export function weakLevelOf(
  levels: Levels | undefined,
  { level, checks = [] }: EventOf<"verdict">,
): string | undefined {
  if (!levels) return undefined;
  const ranCommands = checks.length > 0 && checks.every(({ command }) => command);
  const named = level?.trim() || (ranCommands ? COMMAND_LEVEL : "");
  return levels.ranked.indexOf(named) < levels.ranked.indexOf(levels.minimum) ? clip(named, 100) : undefined;
}

/** Each subject needs one pass at the minimum level. Weaker passes beside it take nothing away. */
export function levelObjection({ levels, reported, evicted }: ProgressMemory): string | null {
  if (!levels) return null;
  const isStrong = (check: { weakLevel?: string }) => check.weakLevel === undefined;
  const proven = new Set([
    ...reported.filter((track) => track.checks.some(isStrong)).map((track) => trackKey(track.subject)),
    ...evicted.filter(isStrong).map((entry) => entry.track),
  ]);
  const needs = `this project needs ${code(levels.minimum)}`;
  const weak = reported.findLast((track) => !proven.has(trackKey(track.subject)));
  if (!weak)
    return evicted.every((entry) => proven.has(entry.track)) ? null : `Some checks passed at too low a level: ${needs}`;
  const level = weak.checks.at(-1)?.weakLevel;
  if (!level) return `The checks passed${about(weak)} with no level of proof, but ${needs}`;
  const known = levels.ranked.includes(level) ? "level" : "the unranked level";
  return `The checks passed${about(weak)} at ${known} ${code(level)}, but ${needs}`;
}
