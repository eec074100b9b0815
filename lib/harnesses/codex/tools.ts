import type { CallStatus } from "@/lib/protocol/events";
import { describerFor } from "../shared/call-facts";

/** Hooks call every shell tool Bash. */
export const describeCall = describerFor({
  read: ["read_file", "view_image"],
  search: ["grep_files", "list_dir", "web_search"],
  edit: ["apply_patch"],
  run: ["Bash", "exec_command", "shell", "shell_command", "local_shell", "container.exec"],
  asks: ["request_user_input"],
  other: [
    ...["exec", "wait", "update_plan", "tool_search", "image_generation", "request_permissions"],
    ...["spawn_agent", "send_input", "send_message", "wait_agent", "resume_agent", "close_agent"],
    ...["list_mcp_resources", "list_mcp_resource_templates", "read_mcp_resource"],
  ],
});

const DECLINED =
  /^(?:(?:exec command|patch) rejected|rejected by user|user (?:rejected|cancelled) MCP|(?:Command|Tool call) blocked by PreToolUse hook|This action was rejected|\w+ failed[^\n]{0,2000}\bRejected\()/;

/** Why a call did not run, from the text that stands in for its result. */
export function statusOf(output: string): CallStatus | undefined {
  if (/^(?:Wall time: [\d.]+ seconds\n)?aborted(?: by user|$)/.test(output)) return "cancelled";
  return DECLINED.test(output) ? "declined" : undefined;
}
