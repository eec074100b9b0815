// Preloaded, this makes the hook take its way for macOS, through this system's own `ps`, `lsof` and `stty`.
if (process.argv[1]?.endsWith("loopwatch-hook.cjs")) Object.defineProperty(process, "platform", { value: "darwin" });
