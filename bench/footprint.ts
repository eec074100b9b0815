import fs from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { signIn } from "../tests/support/api";
import { ROOT } from "../tests/support/process";
import { eventsOf } from "./support/events";
import { msOf } from "./support/figure";
import { duringFlood } from "./support/flood";
import { call } from "./support/http";
import { onServer, type Rig } from "./support/rig";

async function openEveryScreen({ server, send, agent }: Rig): Promise<void> {
  await send(eventsOf("shown", 0, 200));
  const action = { tool: "Bash", input: { command: "git push" } };
  const request = await agent("requests", {
    run: "shown",
    kind: "approval",
    title: "Push?",
    context: "**Now**",
    action,
  });
  const [run] = (await agent("runs?key=shown")).items;
  const { cookie } = await signIn(server.url);
  const files = fs.readdirSync(path.join(ROOT, "app", "(app)"), { recursive: true, encoding: "utf8" });
  for (const file of files.filter((name) => path.basename(name) === "page.tsx")) {
    const screen = path.dirname(file).replace("[id]", file.startsWith("runs") ? run.id : request.id);
    const { status } = await call(new URL(screen, server.url).href, { cookie });
    if (status >= 400) throw new Error(`The screen ${screen} answered ${status}.`);
  }
}

async function peakMegabytes(rig: Rig): Promise<number> {
  let peak = 0;
  for (let n = 0; n < 60; n++) peak = Math.max(peak, await sleep(250).then(rig.megabytes));
  return peak;
}

export const footprint = onServer(async (rig, { cluster }) => {
  await rig.server.stop();
  const ready = await msOf(() => rig.server.start().then(() => call(`${rig.server.url}/api/health`, {})));
  await openEveryScreen(rig);
  const afterScreens = rig.megabytes();
  const flooded = await duringFlood(rig, () => peakMegabytes(rig));
  const onPostgres = (under: number) => (cluster ? { under } : {});
  return [
    { what: "Ready after start", value: ready / 1000, unit: "s", ...onPostgres(3) },
    { what: "Memory after opening every screen", value: afterScreens, unit: "MB", ...onPostgres(150) },
    { what: "Memory at its peak in a flood of events", value: flooded, unit: "MB", ...onPostgres(500) },
  ];
});
