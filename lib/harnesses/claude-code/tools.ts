import type { CallStatus } from "@/lib/protocol/events";
import { head } from "@/lib/text/format";
import { describerFor } from "../shared/call-facts";

export const describeCall = describerFor({
  read: ["Read", "NotebookRead", "WebFetch"],
  search: ["Grep", "Glob", "LS", "LSP", "WebSearch"],
  edit: ["Edit", "MultiEdit", "Write", "NotebookEdit"],
  run: ["Bash", "PowerShell"],
  asks: ["AskUserQuestion", "ExitPlanMode"],
  other: [
    ...["Agent", "Task", "SendMessage", "Skill", "SlashCommand", "ToolSearch", "EnterPlanMode"],
    ...["TodoWrite", "TodoRead", "TaskCreate", "TaskUpdate", "TaskList", "TaskGet"],
    ...["TaskOutput", "BashOutput", "TaskStop", "KillShell", "KillBash", "Monitor"],
    ...["EnterWorktree", "ExitWorktree", "ListMcpResourcesTool", "ReadMcpResourceTool"],
  ],
});

const CANCELLED =
  /^(?:<tool_use_error>)?(?:Sibling tool call errored|Cancelled: |Interrupted(?: by user)?$)|^(?:Exit code \d+\n)?\[Request interrupted/;
const DECLINED = [
  /^The user doesn't want to /,
  /^(?:<tool_use_error>)?Permission (?:to use|for this) .{0,2000}? denied/s,
  /^Claude requested permissions to /,
  /^This (?:Bash )?command .{0,200}requires? approval/,
  /^(?:PreToolUse:\S+ hook|Hook PreToolUse:)/,
];

/** Why a call did not run, from the error that stands in for its result. */
export function statusOf(error: string): CallStatus | undefined {
  const opening = head(error, 2200);
  if (CANCELLED.test(opening)) return "cancelled";
  return DECLINED.some((pattern) => pattern.test(opening)) ? "declined" : undefined;
}
