import type { EventRef } from "@/lib/core/log";
import { NO_EVENTS } from "@/lib/protocol/event-digest";
import type { EventOf, IdleReason, Outcome, RunLimits, Source } from "@/lib/protocol/events";
import type { Reason } from "@/lib/protocol/runs";
import type { LimitStanding } from "../limits";
import type { LogPlace } from "../log";
import type { Arrivals } from "../progress/arrivals";
import { newProgressMemory } from "../progress/memory";
import type { ProgressMemory } from "../progress/state";
import { type IterationErrors, newIterationErrors } from "../steps/iteration-errors";
import { newStepMemory, type StepMemory } from "../steps/memory";
import type { HeldFinding, RaisedFinding } from "./findings";
import { type GraphMemory, newGraphMemory } from "./graph";
import { newPlanMemory, type PlanMemory } from "./plan";
import type { ReviewMemory } from "./review";
import { newTimeMemory, type TimeMemory } from "./time";
import { newToolMemory, type ToolMemory } from "./tools";
import type { SourceUsage } from "./usage";
import { newWeakeningMemory, type WeakeningMemory } from "./weakening";
import { newWorkMemory, type WorkMemory } from "./work";

/** Raise it with any change to the state's shape or to what the fold concludes: runs are then rebuilt from their logs. */
export const FOLD_VERSION = 4;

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
  /** The title that a person gave it, which no event replaces. */
  givenTitle?: string;
  iteration: number | null;
  /** What a limit counts, since a wrong date can put a later iteration before an earlier one. */
  highestIteration?: number;
  lastWords: string | null;

  startedAt: number | null;
  /** No event so far has had a time of its own. */
  undated: boolean;
  lastEvent: EventRef | null;
  /** Of all events so far. A finish pins it, with their number. */
  digest: string;
  finish: { outcome: Outcome; summary: string | null; at: number; events: number; digest: string } | null;
  /** The date of the last finish, and when it arrived by the server's clock. It stays when the run is reopened. */
  lastFinish?: { at: number; receivedAt: number };
  /** The finish that requests have reopened, while nothing else has. */
  reopenedFinish?: RunState["finish"];
  idle: {
    exited?: true;
    retries?: true;
    background?: true;
    reason: IdleReason;
    message: string | null;
    until: number | null;
    since: EventRef;
    receivedAt: number;
  } | null;
  paused: boolean;
  pendingRequests: number;
  /** The ids of the oldest of them. */
  waitingFor: string[];
  limits: LimitStanding | null;
  lastEdit: EventRef | null;
  arrivals: Arrivals;

  /** By the server's clock, since a sender's may be wrong. */
  clock: {
    lastHeard: { id: string; at: number } | null;
    /** Silence counts from here, and a hung tool from `busyFrom`, which heartbeats do not move. */
    quietFrom: number;
    busyFrom: number;
    sweptAt: number;
  };

  usage: Partial<Record<Source, SourceUsage>>;
  /** Of the owners' prices that its estimates were made with. */
  priceStamp?: string;
  tools: ToolMemory;
  steps: StepMemory;
  progress: ProgressMemory;
  time: TimeMemory;
  graph: GraphMemory;
  work: WorkMemory;
  weakening: WeakeningMemory;
  plan: PlanMemory;
  review: ReviewMemory;

  /** The memory of each detector that keeps one. */
  detectors: Partial<Record<Reason, unknown>>;
  stepFinding: HeldFinding | null;
  /** For dismissals made by release 0.1.0: the latest finding from steps, open or not, and when one was dismissed. */
  lastStepFinding?: { reason: Reason; cause: string };
  stepsDismissedAt?: number;
  iterationErrors: IterationErrors;
  open: RaisedFinding[];
  dismissed: string[];
  /** The reasons that its project has turned down to warnings. The server sets it before each fold. */
  warnOnly?: Reason[];
  markedStuck?: { by: string; at: number };
}

/** The state without its memory of steps and checks, which is most of its size and which only the fold needs. */
export type RunStanding = Omit<RunState, "steps" | "progress">;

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
    undated: false,
    lastEvent: null,
    digest: NO_EVENTS,
    finish: null,
    idle: null,
    paused: false,
    pendingRequests: 0,
    waitingFor: [],
    limits: null,
    lastEdit: null,
    arrivals: {},
    clock: { lastHeard: null, quietFrom: 0, busyFrom: 0, sweptAt: 0 },
    usage: {},
    tools: newToolMemory(),
    steps: newStepMemory(),
    progress: newProgressMemory(),
    time: newTimeMemory(),
    graph: newGraphMemory(),
    work: newWorkMemory(),
    weakening: newWeakeningMemory(),
    plan: newPlanMemory(),
    review: {},
    detectors: {},
    stepFinding: null,
    iterationErrors: newIterationErrors(),
    open: [],
    dismissed: [],
  };
}
