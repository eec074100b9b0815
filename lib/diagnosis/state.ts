import { NO_EVENTS } from "@/lib/protocol/event-digest";
import type { EventOf, IdleReason, Outcome, RunLimits, Source } from "@/lib/protocol/events";
import type { Usage } from "@/lib/protocol/runs";
import type { FindingRecord } from "./findings";
import { type GraphMemory, newGraphMemory } from "./graph";
import type { LimitStanding } from "./limits";
import type { LogPlace } from "./log";
import { newProgressMemory, type ProgressMemory } from "./progress/memory";
import type { Moment, Signal } from "./signal";
import { newStepMemory, type StepMemory } from "./steps/memory";
import { newTimeMemory, type TimeMemory } from "./time";
import { newToolMemory, type ToolMemory } from "./tools";

/** Raise it with any change to the state's shape or to what the fold concludes: runs are then rebuilt from their logs. */
export const FOLD_VERSION = 1;

export type RunFacts = Omit<EventOf<"run.started">, "run" | "type" | "id" | "at" | "seq" | "node" | "source" | "graph">;

/** All that the fold remembers of a run. Plain JSON of bounded size, stored with the run. */
export interface RunState {
  /** How many entries were folded, and the last one's place. */
  position: number;
  place: LogPlace | null;
  eventCount: number;
  /** Which sources have reported. A request counts as `live`. */
  sources: Source[];
  facts: RunFacts & { limits: RunLimits };
  iteration: number | null;
  lastWords: string | null;

  startedAt: number | null;
  lastEvent: Moment | null;
  /** Of all events so far. A finish pins it, with their number. */
  digest: string;
  finish: { outcome: Outcome; summary: string | null; at: number; events: number; digest: string } | null;
  /** When the last `run.finished` arrived, by the server's clock. */
  finishHeardAt?: number;
  /** The finish that requests have reopened, while nothing else has. */
  reopenedFinish?: RunState["finish"];
  idle: { reason: IdleReason; message: string | null; until: number | null; since: Moment; receivedAt: number } | null;
  paused: boolean;
  pendingRequests: number;
  /** The ids of the oldest of them. */
  waitingFor: string[];
  limits: LimitStanding | null;
  lastEdit: Moment | null;

  /** By the server's clock, since a sender's may be wrong. */
  clock: {
    lastHeard: { id: string; at: number } | null;
    /** Silence counts from here, and a hung tool from `busyFrom`, which heartbeats do not move. */
    quietFrom: number;
    busyFrom: number;
    sweptAt: number;
  };

  usage: Partial<Record<Source, Usage>>;
  tools: ToolMemory;
  steps: StepMemory;
  progress: ProgressMemory;
  time: TimeMemory;
  graph: GraphMemory;

  /** What these detectors said when last asked. */
  signals: { steps: Signal[]; verdicts: Signal[]; limits: Signal[] };
  open: FindingRecord[];
  dismissed: string[];
}

export function newRunState(): RunState {
  return {
    position: 0,
    place: null,
    eventCount: 0,
    sources: [],
    facts: { limits: {} },
    iteration: null,
    lastWords: null,
    startedAt: null,
    lastEvent: null,
    digest: NO_EVENTS,
    finish: null,
    idle: null,
    paused: false,
    pendingRequests: 0,
    waitingFor: [],
    limits: null,
    lastEdit: null,
    clock: { lastHeard: null, quietFrom: 0, busyFrom: 0, sweptAt: 0 },
    usage: {},
    tools: newToolMemory(),
    steps: newStepMemory(),
    progress: newProgressMemory(),
    time: newTimeMemory(),
    graph: newGraphMemory(),
    signals: { steps: [], verdicts: [], limits: [] },
    open: [],
    dismissed: [],
  };
}
