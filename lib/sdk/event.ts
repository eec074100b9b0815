import type { AnyEvent, EventOf, KnownEvent } from "../protocol/events";

/** Users' own types and fields start with `x_`. */
type Own = { [field: `x_${string}`]: unknown };
type WithoutRun<E> = E extends unknown ? Omit<E, "run"> & Own : never;

/** An event of the run that reports it. */
export type RunEvent = WithoutRun<KnownEvent | (Omit<AnyEvent, "type"> & { type: `x_${string}` })>;
export type LoopwatchEvent = RunEvent & { run: string };
export type RunDetails = Omit<EventOf<"run.started">, "run" | "type">;
