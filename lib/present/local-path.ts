const HERE = "http://here.invalid";

/** The path if it stays on this server, else "/". Browsers read `//host`, `/\host` and `/.//host` as other hosts. */
export function localPath(given: string | undefined): string {
  if (!given?.startsWith("/") || !URL.canParse(given, HERE)) return "/";
  const { origin, pathname, search } = new URL(given, HERE);
  return origin === HERE && !pathname.startsWith("//") ? pathname + search : "/";
}
