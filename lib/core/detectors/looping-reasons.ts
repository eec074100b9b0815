import { reasonsWhere } from "./all";

/** For the hook. Its build puts this module's values in its place, so that the hook bundles no detector. */
export const LOOPING_REASONS = reasonsWhere(({ looping }) => looping);
