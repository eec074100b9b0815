/** The hooks' reasons for withdrawing a request that the screens tell apart. They travel, and are stored, as words. */
export const AT_THE_TERMINAL = "Answered at the terminal.";
export const PROCESS_ENDED = "The agent's process ended while it waited.";
export const INTERRUPTED = "The agent stopped waiting: it was interrupted or closed.";
