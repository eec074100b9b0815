export { type Connection, findConnection } from "./config";
export { LoopwatchError } from "./errors";
