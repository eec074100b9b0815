/** Holds the project that Now was last narrowed to. proxy.ts sets it, so that no link has to carry it. */
export const FILTER_COOKIE = "loopwatch.project";

/** The way back to Now from something in `project`. A filter that would hide that project is dropped. */
export const nowHref = (filter: string | undefined, project: string) =>
  filter === project ? `/?project=${encodeURIComponent(project)}` : "/";
