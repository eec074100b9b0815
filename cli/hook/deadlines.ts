import { HOOK_TIMEOUT_SECONDS } from "@/lib/harnesses/shared/hooks/adapter";

/** A harness runs the tool when a hook times out, so the hook always answers before that. */
const MAX_HOLD_SECONDS = HOOK_TIMEOUT_SECONDS - 300;

const chosen = Number(process.env.LOOPWATCH_HOLD_SECONDS);
export const HOLD_SECONDS = chosen > 0 ? Math.min(chosen, MAX_HOLD_SECONDS) : MAX_HOLD_SECONDS;

/** The timeout of a call to the server. With Node's start added, a server that hangs costs the agent under a second. */
export const QUICK_MS = Number(process.env.LOOPWATCH_HOOK_WAIT_MS) || 700;
