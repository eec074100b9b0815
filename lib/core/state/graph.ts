import type { EventRef } from "@/lib/core/log";
import type { EventOf } from "@/lib/protocol/events";
import type { Graph, Verdict } from "@/lib/protocol/runs";
import { clip } from "@/lib/text/format";
import { isoTimestamp } from "@/lib/text/timestamp";
import { isObject } from "@/lib/values/json";

const MAX_NODES = 40;
const MAX_EDGES = 120;
const MAX_WORK = 48;

interface Node {
  name: string;
  visits: number;
  ms: number;
  /** Visits under way, and since when the node has had any. */
  running: number;
  since: number;
  leftAt?: number;
  /** It never said that it started, so it ends when an event names another node. */
  implied: boolean;
  ok: boolean | null;
  verdictOk: boolean | null;
  verdictId?: string;
}

export interface GraphMemory {
  nodes: Node[];
  edges: { from: string; to: string; count: number; declared: boolean }[];
  /** The nodes that the next one to start takes over from, and whether one already has. */
  handing: string[];
  taken: boolean;
  /** The node of each of the latest steps, verdicts and metrics, by which a finding's evidence names its nodes. */
  work: { id: string; node: string }[];
}

/** A node started, and took over from `sources`. */
export interface Handover {
  sources: string[];
  to: string;
}

export const newGraphMemory = (): GraphMemory => ({ nodes: [], edges: [], handing: [], taken: false, work: [] });

function nodeNamed(graph: GraphMemory, name: string): Node | undefined {
  const known = graph.nodes.find((node) => node.name === name);
  if (known || graph.nodes.length === MAX_NODES) return known;
  const node = { name, visits: 0, ms: 0, running: 0, since: 0, implied: false, ok: null, verdictOk: null };
  graph.nodes.push(node);
  return node;
}

function edgeBetween(graph: GraphMemory, from: string, to: string) {
  const known = graph.edges.find((edge) => edge.from === from && edge.to === to);
  if (known || graph.edges.length === MAX_EDGES || !nodeNamed(graph, from) || !nodeNamed(graph, to)) return known;
  const edge = { from, to, count: 0, declared: false };
  graph.edges.push(edge);
  return edge;
}

function nameIn(value: unknown): string | undefined {
  const name = isObject(value) ? (value.id ?? value.name) : value;
  return typeof name === "string" && name ? clip(name, 200) : undefined;
}

/** Nodes are names or `{id}`; edges are `{from, to}`, `{source, target}` or pairs. */
export function declareGraph(graph: GraphMemory, declared: NonNullable<EventOf<"run.started">["graph"]>): void {
  for (const name of (declared.nodes ?? []).map(nameIn)) if (name) nodeNamed(graph, name);
  for (const given of declared.edges ?? []) {
    const ends = isObject(given) ? [given.from ?? given.source, given.to ?? given.target] : given;
    const [from, to] = Array.isArray(ends) ? ends.map(nameIn) : [];
    const edge = from && to ? edgeBetween(graph, from, to) : undefined;
    if (edge) edge.declared = true;
  }
}

function leave(graph: GraphMemory, node: Node, at: number): void {
  node.running -= 1;
  if (node.running === 0) node.ms += Math.round(at - node.since);
  node.leftAt = at;
  if (graph.taken) graph.handing = [];
  graph.taken = false;
  if (!graph.handing.includes(node.name)) graph.handing.push(node.name);
}

/** Nodes that start with no finish between them are parallel branches, and take over from the same nodes. */
function takeOver(graph: GraphMemory, to: string): Handover {
  const drawn = graph.edges.filter((edge) => edge.declared && edge.to === to).map(({ from }) => from);
  const fitting = graph.handing.filter((from) => drawn.includes(from));
  const sources = fitting.length > 0 ? fitting : graph.handing;
  for (const from of sources) {
    const edge = edgeBetween(graph, from, to);
    if (edge) edge.count += 1;
  }
  graph.taken = true;
  return { sources: [...sources], to };
}

export function enterNode(graph: GraphMemory, name: string, ref: EventRef, implied = false): Handover | undefined {
  const node = nodeNamed(graph, name);
  if (!node) return;
  if (node.running > 0 && node.implied) {
    node.implied = implied;
    return;
  }
  for (const other of graph.nodes) if (other.implied && other.running > 0) leave(graph, other, ref.at);
  const handover = takeOver(graph, name);
  if (node.running === 0) node.since = ref.at;
  Object.assign(node, { visits: node.visits + 1, running: node.running + 1, implied, ok: null });
  return handover;
}

/** For a harness that only names the node on its events. */
export function touchNode(graph: GraphMemory, name: string, ref: EventRef): Handover | undefined {
  const node = graph.nodes.find((known) => known.name === name);
  const starts = !node || node.visits === 0 || (node.implied && node.running === 0);
  return starts ? enterNode(graph, name, ref, true) : undefined;
}

export function finishNode(
  graph: GraphMemory,
  name: string,
  ok: boolean | undefined,
  ref: EventRef,
): Handover | undefined {
  const started = graph.nodes.some((known) => known.name === name && known.running > 0);
  const handover = started ? undefined : enterNode(graph, name, ref, true);
  const node = graph.nodes.find((known) => known.name === name);
  if (!node) return;
  leave(graph, node, ref.at);
  node.ok = ok ?? null;
  return handover;
}

export function leaveAllNodes(graph: GraphMemory, at: number): void {
  for (const node of graph.nodes) while (node.running > 0) leave(graph, node, at);
  graph.handing = [];
}

export function judgeNode(graph: GraphMemory, verdict: Verdict): void {
  const node = graph.nodes.find(({ name }) => name === verdict.node);
  const provesNothing = verdict.ok && verdict.checks.some(({ empty }) => empty);
  if (node) Object.assign(node, { verdictOk: provesNothing ? null : verdict.ok, verdictId: verdict.id });
}

/** The node that an event belongs to: the one that it names, or else the only active one. */
export function nodeOfEvent(graph: GraphMemory, event: { node?: string }): string | undefined {
  if (event.node) return event.node;
  const active = graph.nodes.filter(({ running }) => running > 0);
  return active.length === 1 ? active[0]?.name : undefined;
}

export function noteWork(graph: GraphMemory, id: string, node: string | undefined): void {
  if (node) graph.work = [...graph.work.slice(1 - MAX_WORK), { id, node }];
}

/** The nodes in which these events happened, as far as that is remembered. */
export function nodesOfEvidence(graph: GraphMemory, ids: string[]): string[] | undefined {
  const nodes = new Set(graph.work.filter(({ id }) => ids.includes(id)).map(({ node }) => node));
  return nodes.size > 0 ? [...nodes] : undefined;
}

export function graphOf(graph: GraphMemory, latest: number): Graph | null {
  if (graph.nodes.length === 0) return null;
  return {
    nodes: graph.nodes.map(({ name, visits, ms, running, since, leftAt, ok, verdictOk }) => ({
      name,
      visits,
      active: running > 0,
      ms: ms + (running > 0 ? Math.max(0, Math.round(latest - since)) : 0),
      enteredAt: visits > 0 ? isoTimestamp(since) : undefined,
      leftAt: running === 0 && leftAt !== undefined ? isoTimestamp(leftAt) : undefined,
      ok,
      verdictOk,
    })),
    edges: graph.edges.map(({ from, to, count }) => ({ from, to, count })),
  };
}
