import type { CallStatus } from "@/lib/protocol/events";
import { describerFor } from "../shared/call-facts";

export const SHELL = "run_shell_command";

export const describeCall = describerFor(
  {
    read: ["read_file", "read_many_files", "web_fetch"],
    search: ["glob", "grep_search", "search_file_content", "list_directory", "google_web_search"],
    edit: ["replace", "write_file"],
    run: [SHELL],
    asks: ["ask_user", "exit_plan_mode"],
    other: [
      ...["write_todos", "save_memory", "activate_skill", "enter_plan_mode", "get_internal_docs", "update_topic"],
      ...["invoke_agent", "codebase_investigator", "list_background_processes", "read_background_output"],
    ],
  },
  /^mcp_|__/,
);

/** A command that timed out was "automatically cancelled", and that is a failure. */
export function statusOf(output: string): CallStatus | undefined {
  if (/^(?:\[Operation Cancelled\] Reason: )?User (?:denied|did not allow)/.test(output)) return "declined";
  if (/^Tool execution (?:blocked|(?:for "[^"]{1,200}" )?denied by policy)/.test(output)) return "declined";
  if (/^(?:\[Operation Cancelled\]|Command was cancelled by user)/.test(output)) return "cancelled";
  return /^Command (?:moved to|is running in) background/.test(output) ? "running" : undefined;
}

/** What the CLI writes in the person's name. */
export const isInjected = (words: string) => /^(?:<(?:session|hook)_context>|System: )/.test(words);
