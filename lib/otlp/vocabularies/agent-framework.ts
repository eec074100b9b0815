import { text } from "../decode/attributes";
import type { Vocabulary } from "./vocabulary";

/** Microsoft Agent Framework follows the GenAI conventions, and adds workflows of executors. */
export const agentFramework: Vocabulary = ({ attributes, name, scope, events }) => {
  const executor = name.startsWith("executor.process") ? text(attributes, "executor.id") : undefined;
  const isWorkflow = name === "workflow.run";
  if (!executor && !isWorkflow && !/^agent_framework|Microsoft\.Agents\.AI/.test(scope)) return null;
  return {
    kind: executor ? "node" : isWorkflow ? "wrapper" : undefined,
    harness: "microsoft-agent-framework",
    node: executor,
    workflow: text(attributes, "workflow.name"),
    // Python's word for a call without arguments.
    input: attributes.get("gen_ai.tool.call.arguments") === "None" ? {} : undefined,
    failed: events.some((event) => event.name === "workflow.error") || undefined,
  };
};
