import type { ServerContext } from "./context";

// The only global. Next calls routes and pages with no argument of ours, and gives each its own copy of this module.
const shared = globalThis as { loopwatch?: ServerContext };

export function setServerContext(ctx: ServerContext): void {
  shared.loopwatch = ctx;
}

/** For where a request comes in, which is `lib/server/http`. All else is handed its context. */
export function serverContext(): ServerContext {
  if (!shared.loopwatch) throw new Error("The server has not started.");
  return shared.loopwatch;
}
