/**
 * For code in the server. Next's build settles a test of `process.platform` or `os.platform()` for the system that
 * builds it, and a tarball is built once for all systems.
 */
export const isWindows = () => Reflect.get(process, "platform") === "win32";
