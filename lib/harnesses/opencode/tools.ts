import type { CallStatus } from "@/lib/protocol/events";
import { describerFor } from "../shared/call-facts";

/** A tool of an MCP server is named `server_tool`. */
export const describeCall = describerFor(
  {
    read: ["read", "webfetch"],
    search: ["grep", "glob", "list", "lsp", "websearch", "codesearch"],
    edit: ["edit", "multiedit", "write", "patch", "apply_patch"],
    run: ["bash"],
    asks: ["question", "plan_enter", "plan_exit"],
    other: ["task", "skill", "todowrite", "todoread", "batch", "invalid"],
  },
  /_/,
);

/** Why a call did not run, from its error. */
export function statusOf(error = ""): CallStatus | undefined {
  if (/^(?:Error: )?The user (?:rejected permission|dismissed|has specified a rule)/.test(error)) return "declined";
  return /^(?:Error: )?(?:Tool execution aborted|Cancelled$|The operation was aborted)/.test(error)
    ? "cancelled"
    : undefined;
}

/** How a call that ran has ended. A command that was killed has an `exit` of null. */
export function endingOf(exit: unknown, output: unknown) {
  const aborted =
    exit === null && typeof output === "string" && output.slice(-200).includes("User aborted the command");
  return {
    exitCode: typeof exit === "number" && exit >= 0 ? exit : undefined,
    ok: exit === undefined || exit === 0,
    status: aborted ? ("cancelled" as const) : undefined,
  };
}
