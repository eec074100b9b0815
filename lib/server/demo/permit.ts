import { hasRole } from "@/lib/protocol/access";
import type { ProjectSettings } from "@/lib/protocol/projects";
import type { Caller } from "@/lib/server/context/caller";

/** Removing the demo, or starting it anew, would undo the access that an owner has set for it. Then only an owner may. */
export function mayRemoveDemo(caller: Caller, demo: { id: string; settings: Partial<ProjectSettings> }): boolean {
  if (caller.kind === "person" && caller.role === "owner") return true;
  if (demo.settings.restricted || demo.settings.rulesByOwnersOnly) return false;
  if (caller.kind !== "person") return true;
  return hasRole(caller.role, "reviewer") && caller.projectRoles[demo.id]?.role !== "viewer";
}
