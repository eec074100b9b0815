import { CONNECTABLE } from "@/lib/harnesses/list";
import { ancestors } from "./processes";
import { processFiles, runFiles } from "./state/files";

/** The run of the connected harness whose tool started this process. */
export function callingRun(): string | undefined {
  const keys = CONNECTABLE.map(({ sessionVariable }) => sessionVariable && process.env[sessionVariable]);
  if (CONNECTABLE.some(({ markerVariable }) => markerVariable && process.env[markerVariable]))
    keys.push(...[...ancestors()].map(({ pid }) => processFiles(pid).get("run")));
  const open = keys.flatMap((key) => {
    const harness = key && runFiles(key).get("harness");
    return harness ? { key, since: harness.since } : [];
  });
  // Where one agent has started another, the variables of both are set, and the younger is the caller.
  return open.sort((a, b) => b.since - a.since)[0]?.key;
}
