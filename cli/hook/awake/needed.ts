import { isAlive } from "@/cli/machine/is-alive";
import { runFiles } from "../state/files";

/** Whether the agent works, or waits for something that would make it go on. A terminal that is merely idle does neither. */
export function isUnderWay(run: string): boolean {
  const files = runFiles(run);
  const [harness, phase] = [files.get("harness"), files.get("phase")];
  if (!harness || !isAlive(harness.pid) || files.all("control").some(({ kind }) => kind === "stop")) return false;
  if (phase?.is !== "idle") return phase?.is === "busy";
  return (
    Boolean(phase.ask || phase.limit || phase.background || files.get("checking")) ||
    files.all("child").some((child) => runFiles(child).get("phase")?.is === "busy")
  );
}

/** Changes whenever the run does anything. */
export function progressMark(run: string): string {
  const files = runFiles(run);
  return JSON.stringify([files.get("phase"), files.get("read"), files.all("call")]);
}
