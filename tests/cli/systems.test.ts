import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { dirname } from "node:path";
import { describe, expect, test } from "vitest";
import { isAlive } from "@/cli/machine/is-alive";
import { uniqueKey } from "../support/api";
import { isolatedEnv, ROOT, until } from "../support/process";
import { available, onPath, powerShellPath } from "../support/programs";
import { shared as server } from "../support/shared";
import { sleepInhibitors } from "../support/stand-ins";
import { bash, conversation, home } from "./support/harness";
import { reviewer } from "./support/reviewer";

const person = reviewer(server);
const AS_WINDOWS = { NODE_OPTIONS: `--require "${ROOT}/tests/support/as-windows.cjs"` };

const POWERSHELL = {
  POWERSHELL_TELEMETRY_OPTOUT: "1",
  POWERSHELL_UPDATECHECK: "Off",
  DOTNET_SYSTEM_GLOBALIZATION_INVARIANT: "1",
};
const pwsh = powerShellPath();

describe("idle sleep", () => {
  test("is prevented once Away goes on in the middle of a turn, through a decision, and not by an idle terminal", async () => {
    const { started, env: standIns } = sleepInhibitors();
    const env = { ...standIns, LOOPWATCH_MACHINE_NAME: uniqueKey("laptop") };
    const agent = conversation("claude-code", server, { env });
    await agent.hook("UserPromptSubmit", { prompt: "Fix the login" });
    await agent.hook("PreToolUse", bash("make", "1"));
    const told = agent.hook("PermissionRequest", bash("make"));
    const { id } = await person.asked(agent.run);
    expect(started()).toEqual([]);
    await agent.cli(["away", "on"], { env });
    const pid = await until(() => started()[0]);
    await person.decide(id);
    await told;
    expect([started(), isAlive(pid)]).toEqual([[pid], true]);
    await agent.cli(["away", "off"], { env });
    await agent.hook("Stop");
    await until(() => !isAlive(pid));
  });

  test("is allowed again when an unattended terminal's turn ends", async () => {
    const { started, env } = sleepInhibitors();
    const agent = conversation("claude-code", server, { env: { ...env, LOOPWATCH_UNATTENDED: "1" } });
    await agent.hook("UserPromptSubmit", { prompt: "Fix the login" });
    const pid = await until(() => started()[0]);
    await agent.hook("Stop");
    await until(() => !isAlive(pid));
  });

  test("is prevented while `loop` waits for a person, until it is killed", async () => {
    const { started, env } = sleepInhibitors();
    const run = uniqueKey();
    const loop = home(server).start(["loop", "--run", run, "--attempts", "1", "--check", "t=false", "--", "true"], {
      env,
    });
    await person.asked(run);
    const pid = await until(() => started()[0]);
    expect(isAlive(pid)).toBe(true);
    loop.child.kill("SIGKILL");
    await until(() => !isAlive(pid));
  });
});

describe("with Windows imitated", () => {
  const commandsIn = (user, file, event) =>
    JSON.parse(user.read(file)).hooks[event][0].hooks.map(({ command }) => command);

  test("`connect` refuses hooks that could not start, and changes nothing", async () => {
    const user = home(server);
    const refused = await user.cli(["connect", "codex"], { env: { ...AS_WINDOWS, PATH: user.path("") } });
    expect(refused).toMatchObject({ code: 2, stderr: expect.stringContaining("node.exe on the PATH") });
    expect(user.read(".codex/hooks.json")).toBe("");
  });

  test.runIf(available(pwsh, "PowerShell", "Get it from conda-forge, as `powershell`."))(
    "the hooks start in PowerShell, where only the gate denies and the listener keeps its exit code",
    async () => {
      const user = home(server);
      const env = { ...AS_WINDOWS, ...POWERSHELL, PATH: `${dirname(pwsh)}:${process.env.PATH}` };
      for (const args of [["gemini", "--gate"], ["claude-code"], ["opencode"], ["codex"]])
        await user.cli(["connect", ...args], { env });
      const codex = commandsIn(user, ".codex/hooks.json", "Stop")[0];
      fs.rmSync(user.path(".codex"), { recursive: true });
      expect((await user.cli(["doctor"], { env })).stdout.match(/its hook reaches the server/g)).toHaveLength(3);

      user.put("bin/node", "#!/bin/sh\nexit 2\n");
      fs.chmodSync(user.path("bin/node"), 0o755);
      const run = (shell, command, folder) => {
        const env = { ...isolatedEnv(user.path("")), ...POWERSHELL, PATH: user.path(folder) };
        return spawnSync(shell, ["-c", command.replace(/'[^']*\/node'/, "'/gone/node'")], { env, encoding: "utf8" });
      };
      const [[gate], [report]] = ["BeforeTool", "AfterTool"].map((event) =>
        commandsIn(user, ".gemini/settings.json", event),
      );
      expect(run(pwsh, gate, "empty")).toMatchObject({ status: 2, stdout: expect.stringContaining("Nobody approved") });
      expect(run(pwsh, report, "bin")).toMatchObject({ status: 1, stderr: "" });
      expect(run(pwsh, `${codex}; exit $LASTEXITCODE`, "bin").status).toBe(2);
      const listener = commandsIn(user, ".claude/settings.json", "Stop")[1];
      expect([pwsh, onPath("bash")].map((shell) => run(shell, listener, "bin").status)).toEqual([2, 2]);
    },
  );
});
