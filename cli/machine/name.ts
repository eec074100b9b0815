import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { hostname } from "node:os";
import { join } from "node:path";
import { stateFolder } from "@/lib/sdk/state-folder";

function read(file: string): string {
  try {
    return readFileSync(file, "utf8").trim();
  } catch {
    return "";
  }
}

/**
 * The name under which the server knows this machine and keeps its Away. A Mac's host name changes with the network,
 * so the first one seen is saved. That is also the name under which an earlier release has registered the machine.
 */
export function machineName(): string {
  const chosen = process.env.LOOPWATCH_MACHINE_NAME?.trim();
  if (chosen) return chosen;
  const folder = stateFolder();
  // Machines that share a home folder each have a file of their own.
  const id = read("/etc/machine-id").replace(/\W/g, "").slice(0, 8);
  const file = join(folder, id ? `machine-name-${id}` : "machine-name");
  const saved = read(file);
  if (saved) return saved;
  const name = hostname();
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    writeFileSync(file, `${name}\n`);
  } catch {
    // A full or read-only disk must not stop the agent.
  }
  return name;
}
