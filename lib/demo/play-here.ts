import { serverConfig } from "@/lib/server/config";
import { log } from "@/lib/server/log";
import { resetDemo } from "./project";
import { playDemo } from "./script/play";

/** Plays the demo's agents inside the server. They use the public API, as those of `loopwatch demo` do. */
export async function playDemoHere(): Promise<{ project: string }> {
  const { project, token } = await resetDemo();
  playDemo({ url: serverConfig().localUrl, token }).catch((error: unknown) =>
    log.warn({ err: error }, "The demo failed"),
  );
  return { project };
}
