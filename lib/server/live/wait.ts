import type { Context, ServerContext } from "@/lib/server/context/context";
import { asServer } from "@/lib/server/context/context";
import type { Watch } from "@/lib/server/platform/bus";
import { CLOSING } from "@/lib/server/platform/bus";
import { refreshRoles } from "./access-changes";
import { onRevoked, refuseIfRevoked } from "./revocation";

/** One poll serves all callers who wait for this kind of thing, so it runs as the server. */
export interface WaitKind extends Omit<Watch, "poll"> {
  poll(ctx: ServerContext, ids: string[]): Promise<string[]>;
}

export interface Wait<T> {
  kind: WaitKind;
  id: string;
  seconds: number;
  signal: AbortSignal;
  read(): Promise<T>;
  isDone(value: T): boolean;
}

/**
 * Reads until the value is done or time is up. Holds no database connection in between. If the caller's token or
 * session ends meanwhile, it throws a 401. If their roles change, it answers at once with what they may now see.
 */
export async function waitFor<T>(ctx: Context, { kind, id, seconds, signal, read, isDone }: Wait<T>): Promise<T> {
  if (seconds <= 0) return read();
  let over = signal.aborted;
  let wakeUp = () => {};
  const giveUp = () => {
    over = true;
    wakeUp();
  };
  const timer = setTimeout(giveUp, seconds * 1000);
  signal.addEventListener("abort", giveUp);
  const watch = { ...kind, poll: (ids: string[]) => kind.poll(asServer(ctx), ids) };
  const leave = [ctx.bus.watch(watch, id, () => wakeUp()), ctx.bus.on(CLOSING, giveUp), onRevoked(ctx, giveUp)];
  try {
    for (let waited = false; ; waited = true) {
      // Armed before the read, so that a commit during the read is not missed.
      const woken = new Promise<void>((resolve) => {
        wakeUp = resolve;
      });
      const value = await read();
      if (over || isDone(value)) {
        // The bus may deliver a change ahead of a revocation that was committed earlier.
        if (!waited && !over) return value;
        await refuseIfRevoked(ctx);
        return (await refreshRoles(ctx)) ? await read() : value;
      }
      await woken;
      if (signal.aborted) return value;
    }
  } finally {
    clearTimeout(timer);
    signal.removeEventListener("abort", giveUp);
    for (const stop of leave) stop();
  }
}
