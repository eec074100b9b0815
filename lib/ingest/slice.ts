import { database } from "@/db/database";

/** The embedded database runs on this thread, so a decision waits for as long as one slice takes. */
export const sliceSize = () => (database().kind === "embedded" ? 100 : 250);

/** A slice of large events is closed early: reading them is the best measure of what storing them will cost. */
export const SLICE_READ_MS = 20;
