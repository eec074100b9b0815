// Runs the table in machine.ts. This file knows no state and no transition by name.
import type { RunEvent } from "@/lib/sdk/event";
import type { FileStore } from "./file-store";
import type { RunFiles } from "./files";

/** Event types that the server stores and shows without acting on them. */
type Annotation = {
  type: "api.failed" | "context.grew" | "context.compacted" | "run.sent_back";
  id?: string;
  text: string;
  [field: string]: unknown;
};
export type ReportedEvent = RunEvent | Annotation;

type Kind = keyof RunFiles;
type Store = Pick<FileStore<RunFiles>, "get" | "all" | "set" | "claim" | "remove" | "isSaved" | "isUsable">;

/** What a rule may know besides the run's files. */
export interface Environment {
  headless: boolean;
  subagent: boolean;
  /** It is one attempt of `loopwatch loop`. */
  inLoop?: boolean;
  now(): number;
  isAlive(pid: number): boolean;
}

/** A run as a rule sees it: read-only. */
export type Run = Environment & Pick<Store, "get" | "all" | "isSaved">;

/** Whether the run is in a state. A state of a call or a request also takes the event, which names the call. */
export type State<Event = unknown> = (run: Run, event: Event) => boolean;

/** A write or a report. Only `claim` returns anything: whether it won. */
type Effect = (target: { store: Store; report(event: ReportedEvent): void; machine: StateMachine }) => unknown;

interface Rule<Event> {
  /** The run must be in one of these states. */
  from?: State<Event>[];
  /** The run must be in none of these. */
  except?: State<Event>[];
  when?(event: Event, run: Run): unknown;
  /** Applied in order. What is not an effect is skipped, which allows `condition && effect`. */
  effects(event: Event, run: Run): (Effect | false | undefined)[];
}

/** What one event does: the first rule that fits is applied. Where none fits, nothing changes. */
export type Transition<Event = unknown> = Rule<Event>[];
type Payload<Event> = unknown extends Event ? [] : [event: NoInfer<Event>];

export const transition = <Event = unknown>(...rules: Rule<Event>[]): Transition<Event> => rules;

export function set<K extends Kind>(kind: K, value: RunFiles[K], id?: string): Effect {
  return ({ store }) => store.set(kind, value, id);
}

export function remove(kind: Kind, id?: string): Effect {
  return ({ store }) => store.remove(kind, id);
}

/** Creates a file unless it exists. Of several processes exactly one wins, and only that one applies `onWin`. */
export function claim<K extends Kind>(kind: K, value: RunFiles[K], id: string, onWin?: Effect | false): Effect {
  return (target) => {
    const won = target.store.claim(kind, value, id);
    if (won && onWin) onWin(target);
    return won;
  };
}

export function report(event: ReportedEvent): Effect {
  return (target) => target.report(event);
}

/** Applies another transition, which reads the files anew and so sees the effects before it. */
export function raise<Event>(next: Transition<Event>, ...event: Payload<Event>): Effect {
  return ({ machine }) => void machine.apply(next, ...event);
}

/** One run's state. `apply` is the only way to change it. */
export class StateMachine {
  constructor(
    private readonly store: Store,
    private readonly environment: Environment,
    private readonly report: (event: ReportedEvent) => void,
  ) {}

  /** The run's files, to read. */
  get files(): Pick<Store, "get" | "all" | "isSaved" | "isUsable"> {
    return this.store;
  }

  is<Event>(state: State<Event>, ...[event]: Payload<Event>): boolean {
    return state(this.#snapshot(), event as Event);
  }

  /** False if no rule fitted, or another process won a claim. */
  apply<Event>(rules: Transition<Event>, ...payload: Payload<Event>): boolean {
    const [event, run] = [payload[0] as Event, this.#snapshot()];
    const holds = (state: State<Event>) => state(run, event);
    const rule = rules.find(
      ({ from, except, when }) => (!from || from.some(holds)) && !except?.some(holds) && (!when || when(event, run)),
    );
    if (!rule) return false;
    const target = { store: this.store, report: this.report, machine: this };
    let won = true;
    for (const effect of rule.effects(event, run)) if (effect && effect(target) === false) won = false;
    return won;
  }

  /** Reads each file once, or another process's write between two rules could make both of them miss. */
  #snapshot(): Run {
    const { store } = this;
    const cache = new Map<string, unknown>();
    const once = <T>(key: string, read: () => T) => (cache.has(key) ? cache : cache.set(key, read())).get(key) as T;
    return {
      ...this.environment,
      isSaved: store.isSaved,
      get: (kind, id = "") => once(`${kind}.${id}`, () => store.get(kind, id)),
      all: (kind) => once(kind, () => store.all(kind)),
    };
  }
}
