import { createHash } from "node:crypto";
import { inject } from "vitest";

declare module "vitest" {
  interface ProvidedContext {
    short: boolean;
    seed: number;
  }
}

export const onPostgres = inject("database") === "postgres";
export const canMount = process.env.LOOPWATCH_TEST_MOUNTS === "1";

export const TIMES = inject("short")
  ? { kills: 2, restarts: 2, cuts: 8, drops: 10, spools: 60, spooledSteps: 5, stops: 1, backlog: 600 }
  : { kills: 20, restarts: 6, cuts: 60, drops: 150, spools: 200, spooledSteps: 50, stops: 3, backlog: 2000 };

/** Numbers from 0 to 1, the same for the same seed and name. */
export function seeded(name: string): () => number {
  let drawn = 0;
  return () =>
    createHash("sha256")
      .update(`${inject("seed")} ${name} ${drawn++}`)
      .digest()
      .readUInt32BE() /
    2 ** 32;
}
