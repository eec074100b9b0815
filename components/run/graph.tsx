import { Check, Diamond, Play, Triangle, X } from "lucide-react";
import { AgentText } from "@/components/agent-text/text";
import { Card } from "@/components/ui/card";
import { Disclosure } from "@/components/ui/disclosure";
import { keyedByIndex } from "@/components/ui/keyed";
import { Section } from "@/components/ui/section";
import { presentNodes, type ShownNode } from "@/lib/present/graph";
import { openFindings } from "@/lib/present/run";
import type { Family } from "@/lib/present/run-parts";
import type { AgentRequest } from "@/lib/protocol/requests";
import type { Graph, Run } from "@/lib/protocol/runs";
import { formatDuration, plural } from "@/lib/text/format";
import { labelsOf } from "./graph-labels";
import { type Box, layOut, NODE_HEIGHT, type Route, WIDTH } from "./graph-layout";

const FILLED = "fill-current";
const STYLES = {
  stuck: { words: "Stuck", Icon: Triangle, icon: FILLED, text: "text-bad", box: "fill-bad-soft stroke-bad" },
  waiting: { words: "Waiting", Icon: Diamond, icon: FILLED, text: "text-ask", box: "fill-ask-soft stroke-ask" },
  paused: { words: "Paused", Icon: Diamond, icon: FILLED, text: "text-ask", box: "fill-ask-soft stroke-ask" },
  active: { words: "Active", Icon: Play, icon: FILLED, text: "text-ink", box: "fill-card stroke-2 stroke-ink" },
  failed: { words: "Failed", Icon: X, icon: "", text: "text-bad", box: "fill-page stroke-line" },
  passed: { words: "Passed", Icon: Check, icon: "", text: "text-good", box: "fill-page stroke-line" },
  idle: { words: "Idle", Icon: null, icon: "", text: "text-muted", box: "fill-card stroke-edge" },
  done: { words: "Done", Icon: null, icon: "", text: "text-muted", box: "fill-page stroke-line" },
  unvisited: {
    words: "Not run",
    Icon: null,
    icon: "",
    text: "text-muted",
    box: "fill-card stroke-edge [stroke-dasharray:3_3]",
  },
};

/** Whether the node is one of the two that a `bouncing` finding names. Undefined if there is no such finding. */
const bounces = (run: Run, name: string) =>
  openFindings(run)
    .find(({ reason }) => reason === "bouncing")
    ?.nodes?.includes(name);

function NodeBox({
  node,
  box: { x, y, width },
  label,
  timed,
}: {
  node: ShownNode;
  box: Box;
  label: string[];
  timed: boolean;
}) {
  const { words, Icon, icon, text, box } = STYLES[node.status];
  const frame = { x, y, width, height: NODE_HEIGHT };
  return (
    <g>
      <rect {...frame} rx="12" className={box} />
      <foreignObject {...frame}>
        <div className="flex h-full flex-col justify-center px-1 text-center text-xs leading-4 *:truncate">
          {keyedByIndex(
            label.map((line) => (
              <p className={`font-semibold ${node.visits > 0 ? "" : "text-muted"}`}>
                <AgentText>{line}</AgentText>
              </p>
            )),
          )}
          <p className={`${text} ${Icon ? "font-semibold" : ""}`}>
            {Icon && <Icon strokeWidth={3} className={`mr-1 inline size-2.5 align-baseline ${icon}`} />}
            {words}
          </p>
          {node.visits > 0 && (
            <p className="text-muted">
              {[node.visits > 1 && `${node.visits}×`, timed && formatDuration(node.ms)].filter(Boolean).join(" · ")}
            </p>
          )}
        </div>
      </foreignObject>
    </g>
  );
}

const colourOf = ({ count }: Route, bouncing: boolean) =>
  bouncing ? "text-bad" : count > 0 ? "text-muted" : "text-edge";

/** Corners are rounded, and the last stretch ends in an arrowhead. */
function Arrow({ route, bouncing }: { route: Route; bouncing: boolean }) {
  const { points, count } = route;
  const toward = ([x, y]: number[], [toX, toY]: number[], most: number) => {
    const [dx, dy] = [(toX ?? 0) - (x ?? 0), (toY ?? 0) - (y ?? 0)];
    const share = Math.min(0.5, most / (Math.hypot(dx, dy) || 1));
    return `${(x ?? 0) + dx * share},${(y ?? 0) + dy * share}`;
  };
  const steps = points.map((point, at) => {
    const [before, after] = [points[at - 1], points[at + 1]];
    if (!before) return `M${point}`;
    return after ? `L${toward(point, before, 8)}Q${point} ${toward(point, after, 8)}` : `L${point}`;
  });
  const [[fromX, fromY] = [0, 0], [x, y] = [0, 0]] = points.slice(-2);
  const degrees = (Math.atan2(y - fromY, x - fromX) * 180) / Math.PI;
  return (
    <g className={colourOf(route, bouncing)} stroke="currentColor" strokeWidth={count > 0 ? 1.5 : 1}>
      <path d={steps.join("")} fill="none" strokeDasharray={count > 0 ? undefined : "3 3"} />
      <path
        d="M-1,0l-5,-3v6z"
        fill="currentColor"
        strokeLinejoin="round"
        transform={`translate(${x} ${y}) rotate(${degrees})`}
      />
    </g>
  );
}

function Count({ route, bouncing }: { route: Route; bouncing: boolean }) {
  const [x, y] = route.label;
  const text = route.count > 999 ? "1k+" : `${route.count}`;
  const width = 9 + text.length * 7;
  return (
    <g className={colourOf(route, bouncing)}>
      <rect x={x - width / 2} y={y - 8} width={width} height="16" rx="8" stroke="currentColor" className="fill-card" />
      <text x={x} y={y + 4} textAnchor="middle" fill="currentColor" className="font-semibold text-[11px]">
        {text}
      </text>
    </g>
  );
}

function GraphAsList({ nodes, edges, timed }: { nodes: ShownNode[]; edges: Graph["edges"]; timed: boolean }) {
  return (
    <ul className="space-y-2 pb-2 text-sm">
      {nodes.map((node) => {
        const { name, visits, ms, verdictOk } = node;
        const facts = [
          STYLES[node.status].words,
          visits > 0 && `${plural(visits, "visit")}${timed ? ` in ${formatDuration(ms)}` : ""}`,
          verdictOk !== null && `last verdict ${verdictOk ? "passed" : "failed"}`,
        ];
        const onward = edges
          .filter(({ from }) => from === name)
          .map(({ to, count }) => `to ${to} ${count > 0 ? plural(count, "time") : "never"}`);
        return (
          <li key={name}>
            <span className="font-semibold">
              <AgentText>{name}</AgentText>
            </span>{" "}
            · {facts.filter(Boolean).join(" · ")}
            <span className="block text-muted">
              <AgentText>{onward.length > 0 ? `Went ${onward.join(", ")}` : ""}</AgentText>
            </span>
          </li>
        );
      })}
    </ul>
  );
}

export function NodeGraph({ run, pending, family }: { run: Run; pending: AgentRequest[]; family: Family }) {
  const { graph } = run;
  if (!graph) return null;
  const { boxes, routes, height } = layOut(graph);
  const nodes = presentNodes(run, pending, family);
  const labels = labelsOf(boxes);
  const timed = !run.undated;
  const marked = routes.map((route) => ({
    key: JSON.stringify([route.from, route.to]),
    props: {
      route,
      bouncing: route.from !== route.to && [route.from, route.to].every((name) => bounces(run, name)),
    },
  }));
  return (
    <Section id="graph" title="Graph" aside={plural(graph.nodes.length, "node")}>
      <Card className="px-2 pt-2 pb-0">
        <svg aria-hidden viewBox={`0 0 ${WIDTH} ${height}`} className="mx-auto w-full max-w-[22rem] overflow-visible">
          {marked.map(({ key, props }) => (
            <Arrow key={key} {...props} />
          ))}
          {nodes.map((node) => {
            const box = boxes.find(({ name }) => name === node.name);
            return box && <NodeBox key={node.name} label={labels.get(node.name) ?? []} {...{ node, box, timed }} />;
          })}
          {marked.map(({ key, props }) => props.route.count > 0 && <Count key={key} {...props} />)}
        </svg>
        <div className="px-2">
          <Disclosure label="The graph in words">
            <GraphAsList nodes={nodes} edges={graph.edges} timed={timed} />
          </Disclosure>
        </div>
      </Card>
    </Section>
  );
}
