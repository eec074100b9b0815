import { GITHUB_VARIABLES } from "@/lib/sdk/ci";
import type { Environment } from "./adapter";

/** The variables of the agent's environment that change what the hook does. */
export const HOOK_VARIABLES = [
  "LOOPWATCH_URL",
  "LOOPWATCH_TOKEN",
  "LOOPWATCH_RUN",
  "LOOPWATCH_PARENT",
  "LOOPWATCH_REPOSITORY",
  "LOOPWATCH_LOOP",
  "LOOPWATCH_SAVED_CHECK",
  "LOOPWATCH_UNATTENDED",
  "LOOPWATCH_REVIEW",
  "LOOPWATCH_DIFFS",
  "LOOPWATCH_HOLD_SECONDS",
  "LOOPWATCH_HOOK_WAIT_MS",
  "LOOPWATCH_SPOOL_MIB",
  "LOOPWATCH_KEEP_AWAKE",
  "LOOPWATCH_MACHINE_NAME",
  ...["HTTPS_PROXY", "HTTP_PROXY", "NO_PROXY"].flatMap((name) => [name, name.toLowerCase()]),
  "LOOPWATCH_MACHINE_NAME",
  ...["HTTPS_PROXY", "HTTP_PROXY", "NO_PROXY"].flatMap((name) => [name, name.toLowerCase()]),
  "XDG_CONFIG_HOME",
  "XDG_STATE_HOME",
  // Gemini CLI withholds these in GitHub Actions, and passes on those of other CI services.
  ...GITHUB_VARIABLES,
];

/**
 * A hook's `env` in the settings of a harness that strips the environment, and fills in `$NAME` there. It is one
 * variable, since a name that is not set stays as it is written, and would pass for a value.
 */
export const passedVariables = () => ({
  LOOPWATCH_PASSED: HOOK_VARIABLES.map((name) => `${name}=$${name}`).join("\n"),
});

export function restorePassedVariables(env: Environment): void {
  for (const line of env.LOOPWATCH_PASSED?.split("\n") ?? []) {
    const [, name = "", value] = /^(\w+)=(.+)/.exec(line) ?? [];
    if (HOOK_VARIABLES.includes(name) && value !== `$${name}`) env[name] ??= value;
  }
  delete env.LOOPWATCH_PASSED;
}
