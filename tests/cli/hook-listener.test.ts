import { chmodSync, existsSync } from "node:fs";
import { delimiter } from "node:path";
import { expect, test } from "vitest";
import { until } from "../support/process";
import { shared as server } from "../support/shared";
import { conversation, HOOK } from "./support/harness";
import { startProxy } from "./support/proxy";
import { reviewer } from "./support/reviewer";

const person = reviewer(server);

/** A Codex terminal whose turn has ended, so that only the listener runs. */
async function idleTerminal(via: { url: string }, env = {}) {
  const agent = conversation("codex", via, { env });
  await agent.hook("UserPromptSubmit", { prompt: "Build it" });
  await agent.hook("Stop", { last_assistant_message: "Built." });
  await person.runIn(agent.run, "idle");
  return agent;
}

test("a stop is confirmed though the listener's first try gets no reply", async () => {
  let isHeld = false;
  const proxy = await startProxy(server, {
    intercept({ body }) {
      if (isHeld || !body.includes("run.finished")) return;
      isHeld = true;
      return "hang";
    },
  });
  const agent = await idleTerminal(proxy, { LOOPWATCH_HOOK_WAIT_MS: "3000" });
  await person.direct(agent.run, "stop");
  await person.runIn(agent.run, "finished");
  expect([isHeld, (await person.run(agent.run)).outcome]).toEqual([true, "cancelled"]);
});

test("a turn that is over before `codex queue` returns leaves a listener for the next stop", async () => {
  const env = { PATH: `bin${delimiter}${process.env.PATH}` };
  const agent = await idleTerminal(server, env);
  const hook = (fields: object) =>
    `echo '${JSON.stringify({ session_id: agent.run, ...fields })}' | node "${HOOK}" codex`;
  const turn = [
    hook({ hook_event_name: "UserPromptSubmit", prompt: "$4" }).replace("$4", `'"$(echo "$4" | head -1)"'`),
    hook({ hook_event_name: "Stop", last_assistant_message: "Done again." }),
  ];
  agent.put("bin/codex", ["#!/bin/sh", ...turn, "touch queued"].join("\n"));
  chmodSync(agent.path("bin/codex"), 0o755);
  const steer = await person.direct(agent.run, "steer", "Again");
  await person.receipt(agent.run, steer.id);
  await until(() => existsSync(agent.path("queued")));
  await person.direct(agent.run, "stop");
  await person.runIn(agent.run, "finished");
  expect((await person.run(agent.run)).outcome).toBe("cancelled");
});
