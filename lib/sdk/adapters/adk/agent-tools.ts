import { asArray } from "../../../values/json";
import { fieldsOf } from "../pause";

/**
 * The names of the agents that this one can call as an `AgentTool`, at any depth. Their events never reach the runner.
 * ADK keeps them in a session of their own, with the agent's name as its app.
 */
export function agentToolsOf(root: unknown): string[] {
  const names = new Set<string>();
  const agents = new Set([root]);
  for (const agent of agents) {
    const { subAgents, tools } = fieldsOf(agent) ?? {};
    for (const subAgent of asArray(subAgents)) agents.add(subAgent);
    for (const tool of asArray(tools)) {
      const called = fieldsOf(fieldsOf(tool)?.agent);
      if (typeof called?.name !== "string") continue;
      names.add(called.name);
      agents.add(called);
    }
  }
  return [...names];
}
