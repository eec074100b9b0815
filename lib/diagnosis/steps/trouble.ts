import { clip } from "@/lib/protocol/text";
import type { Signal } from "../signal";
import type { Trace } from "./history";
import type { Outcome } from "./outcomes";
import type { Rut } from "./rut";
import type { Step } from "./step";
import type { Thresholds } from "./thresholds";

/** What a detector looks at, just after a step. */
export interface Scene {
  step: Step;
  /** The step's own trace, which is also the last of `recent`. */
  trace: Trace;
  recent: Trace[];
  /** The history of this step's result, if it ran something. */
  outcome: Outcome | null;
  rut: Rut | null;
  /** The keys of earlier results that the agent has got past. */
  leftBehind: string[];
  thresholds: Thresholds;
}

/** A signal, and how to tell when it is over. */
export interface Trouble {
  signal: Signal;
  /** Digests (of a call with its result, or of an error) whose return shows that it goes on. */
  marks: string[];
  /** What ends it by succeeding: the digest of a call or of a program, or a kind of step. */
  cures: string[];
  /** So many new steps in a row, with no mark among them, end it too. */
  fadesAfter: number;
  /** It ends with the rut that began at this event. */
  rut?: string;
}

export type Detector = (scene: Scene) => Trouble | null;

export const traced = (traces: Trace[], latest: Trace): Pick<Signal, "evidence" | "since"> => ({
  evidence: traces.slice(-12).map((trace) => trace.moment.id),
  since: (traces[0] ?? latest).moment,
});

/** Agent text as inline code. A backtick inside would end the span. */
export const code = (text: string): string => `\`${clip(text, 200).replaceAll("`", "'")}\``;
