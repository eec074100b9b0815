/** Loaded when needed, since most calls of the hook start no program and each pays for what it loads. */
export const childProcess = () => process.getBuiltinModule("node:child_process");
