import type { KnownEvent } from "@/lib/protocol/events";

/** An event made from a trace. Its id is the same each time that the trace is exported. */
export type TraceEvent = KnownEvent & { id: string; at: number; source: "otlp" };

type Unstamped<E> = E extends unknown ? Omit<E, "run" | "id" | "at" | "source"> : never;

/** An event before it has a run. So far, its `id` tells it only from its span's other events. */
export type UnstampedEvent = Unstamped<KnownEvent> & { id: string; at: number };
