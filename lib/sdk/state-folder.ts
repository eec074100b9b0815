import { homedir } from "node:os";
import { join } from "node:path";

/** Holds what the SDK and the commands keep on this machine between runs. */
export const stateFolder = () => join(process.env.XDG_STATE_HOME || join(homedir(), ".local", "state"), "loopwatch");
