import type { AgentRequest } from "../protocol/requests";
import type { Graph, Run } from "../protocol/runs";
import { openFindings } from "./run";
import type { Family } from "./run-parts";
import { isUnreachable } from "./triage";

type Node = Graph["nodes"][number];
type Asking = Pick<AgentRequest, "blocking" | "node" | "call">;

export type NodeStatus =
  "stuck" | "waiting" | "paused" | "active" | "idle" | "failed" | "passed" | "done" | "unvisited";
/** `ms` runs up to the latest activity of the node's child runs. */
export type ShownNode = Node & { status: NodeStatus };

const only = (nodes: Node[]) => (nodes.length === 1 ? nodes[0]?.name : undefined);
const endOf = ({ startedAt, undated, time }: Run) => (startedAt && !undated ? Date.parse(startedAt) + time.totalMs : 0);

/** The parent's node that a child works for: the one that it names, or else the only one that was active at its start. */
function nodeOfChild({ graph, title, task, startedAt }: Run, nodes: Node[]): string | undefined {
  const names = [graph?.nodes.find(({ visits }) => visits > 0)?.name, title, task];
  const named = names.find((name) => nodes.some((node) => node.name === name && node.active));
  if (named || !startedAt) return named ?? undefined;
  return only(
    nodes.filter(({ enteredAt, leftAt }) => enteredAt && enteredAt <= startedAt && (!leftAt || leftAt > startedAt)),
  );
}

/** Each descendant with the node that it works for. A grandchild's is that of its parent. */
function descendantsByNode({ members }: Family, nodes: Node[]) {
  let node: string | undefined;
  return members.map(({ run, depth }) => {
    if (depth === 0) node = nodeOfChild(run, nodes);
    return { run, node };
  });
}

function stuckNodes(run: Run, active: Node[]): (string | undefined)[] {
  if (run.state === "idle") return [];
  if (isUnreachable(run)) return active.map(({ name }) => name);
  return openFindings(run).flatMap(({ level, nodes, since }) => {
    if (level !== "stuck") return [];
    // A branch that has ended since the trouble began may have been its cause.
    const suspects = run.graph?.nodes.filter(({ active, leftAt }) => active || (leftAt && leftAt > since)) ?? [];
    return nodes ?? only(suspects);
  });
}

function waitingNodes(run: Run, active: Node[], pending: Asking[]): (string | undefined)[] {
  const nodeOfCall = (call?: string) => run.openTools.find((tool) => call && tool.call === call)?.node;
  return pending.filter(({ blocking }) => blocking).map(({ node, call }) => node ?? nodeOfCall(call) ?? only(active));
}

/** Only a verdict makes a node green: that it ended without an error proves nothing. */
function lastResultOf({ visits, ok, verdictOk }: Node): NodeStatus {
  if (ok === false || verdictOk === false) return "failed";
  if (verdictOk) return "passed";
  return visits > 0 ? "done" : "unvisited";
}

/** How each node stands. Where it cannot be known which of several is stuck or waiting, none is said to be. */
export function presentNodes(run: Run, pending: Asking[], family: Family): ShownNode[] {
  const nodes = run.graph?.nodes ?? [];
  const active = nodes.filter((node) => node.active);
  const [stuck, waiting] = [stuckNodes(run, active), waitingNodes(run, active, pending)];
  const descendants = descendantsByNode(family, nodes);

  function statusOf({ name }: Node, children: Run[]): NodeStatus {
    const anyChild = (state: Run["state"]) => children.some((child) => child.state === state);
    if (waiting.includes(name)) return "waiting";
    if (run.state === "paused") return "paused";
    if (stuck.includes(name) || anyChild("stuck")) return "stuck";
    if (anyChild("waiting")) return "waiting";
    return run.state === "idle" && !anyChild("working") ? "idle" : "active";
  }

  return nodes.map((node) => {
    if (!node.active || run.state === "finished") return { ...node, status: lastResultOf(node) };
    const children = descendants.filter((one) => one.node === node.name).map((one) => one.run);
    const beyond = run.undated ? 0 : Math.max(0, ...children.map((child) => endOf(child) - endOf(run)));
    return { ...node, ms: node.ms + beyond, status: statusOf(node, children) };
  });
}
