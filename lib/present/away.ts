import type { Host } from "../protocol/hosts";
import { formatDuration } from "../text/format";
import { plainText } from "./agent-text";

/** A machine that reports to two projects is two hosts. */
export function hostName(host: Host, all: Host[]): string {
  const twice = all.some(({ id, name }) => id !== host.id && name === host.name);
  return plainText(twice ? `${host.name} (${host.project})` : host.name);
}

export function hostState({ awayBy, awayAfterMinutes }: Host): string {
  if (awayBy === "quiet") return `Away: no prompt typed for ${formatDuration((awayAfterMinutes ?? 0) * 60_000)}`;
  return awayBy ? "Away: agents wait for you here" : "At the desk: terminals ask you";
}

/** All hosts in one line. */
export function awaySummary(hosts: Host[]): string {
  const away = hosts.filter((host) => host.away);
  if (away.length === 0) return "Off: terminals ask you";
  if (away.length < hosts.length) return `On for ${away.length} of ${hosts.length} machines`;
  return away.every(({ awayBy }) => awayBy === "quiet")
    ? "On by itself: no prompt typed"
    : "On: agents wait for you here";
}
