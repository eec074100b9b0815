import { z } from "zod";
import { ownerId } from "./access";
import { directive } from "./directives";
import { name, personName, timestamp } from "./fields";
import { run } from "./runs";

export const host = z.object({
  id: z.string(),
  name: z.string(),
  project: z.string(),
  owner: personName.nullable(),
  /** Whether the host itself was given to them, or the token that it reports with. */
  ownerBy: z.enum(["host", "token"]).nullable(),
  /** Whether hooks hold for a remote answer. It never approves anything. */
  away: z.boolean(),
  /** Why it is away: someone switched it, or no prompt was typed for `awayAfterMinutes`. */
  awayBy: z.enum(["switch", "quiet"]).nullable(),
  awayAfterMinutes: z.number().nullable(),
  /** The last typed prompt, or when Away was last switched off. */
  presentAt: timestamp,
});
export type Host = z.infer<typeof host>;

export const hostChange = z.object({
  away: z.boolean().optional(),
  /** Go away after this long without a typed prompt. 0: only by the switch. */
  awayAfterMinutes: z.number().min(0).max(10_080).optional(),
});
export type HostChange = z.infer<typeof hostChange>;

/** For a host that is named. Only an owner gives `ownerId`. With null, the host goes by its token again. */
export const namedHostChange = hostChange.extend({ ownerId: ownerId.optional() });
export type NamedHostChange = z.infer<typeof namedHostChange>;

export const ownHostChange = hostChange.extend({
  name,
  /** Someone has just typed a prompt here. */
  typed: z.boolean().optional(),
});
export type OwnHostChange = z.infer<typeof ownHostChange>;

/** All that a hook needs to decide whether to hold, and what to do at the end of a turn. */
export const standing = z.object({
  away: z.boolean(),
  /** Null until the host has reported a prompt or been switched. */
  host: host.nullable(),
  keepGoing: z.boolean(),
  run: run.nullable(),
  /** The delivered pause, resume or stop that the run is under, for a harness that has lost track. */
  control: directive.nullable(),
  /** The checks that failed in the run's latest verdict, each with its failing tests. */
  failures: z.array(z.object({ name: z.string(), failing: z.array(z.string()) })),
});
export type Standing = z.infer<typeof standing>;
