import { codeOf } from "@/lib/sdk/errors";
import { statOf } from "@/lib/system/processes";

export function isAlive(pid: number): boolean {
  try {
    process.kill(pid, 0);
    // In a container with no init, a killed process stays as a zombie.
    return process.platform !== "linux" || statOf(pid)[0] !== "Z";
  } catch (error) {
    return codeOf(error) === "EPERM";
  }
}
