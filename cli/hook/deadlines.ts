/** The timeout that `connect` gives every hook that may wait for a person. */
export const HOOK_TIMEOUT_SECONDS = 86_400;

/** A harness runs the tool when a hook times out, so the hook always answers before that. */
const LONGEST_HOLD_SECONDS = HOOK_TIMEOUT_SECONDS - 300;

const chosen = Number(process.env.LOOPWATCH_HOLD_SECONDS);
export const HOLD_SECONDS = chosen > 0 ? Math.min(chosen, LONGEST_HOLD_SECONDS) : LONGEST_HOLD_SECONDS;

/** With Node's own start, a server that hangs then costs the agent under a second. */
export const QUICK_MS = Number(process.env.LOOPWATCH_HOOK_WAIT_MS) || 700;
