import fs from "node:fs";
import path from "node:path";
import type { Reply } from "./dialects";

const clis = process.env.LOOPWATCH_TEST_CLIS;
if (!clis) throw new Error("Run these with `npm run test:harnesses`, which cuts them off from the network.");
export const CLIS = clis;

type Place = { home: string; repo: string; model: string };

/** How to run one CLI offline against the scripted model. */
export interface Program {
  name: string;
  /** Writes its settings, and gives its environment. */
  prepare(place: Place): Record<string, string>;
  headless(prompt: string): string[];
  resume(session: string, prompt: string): string[];
  terminal(prompt: string): string[];
  /** A shell command that it runs without asking, and one that it asks about. */
  shell(command: string): Reply;
  guarded(command: string): Reply;
  /** Calls of its to-do tool that leave one step done and another begun. */
  plan(done: string, doing: string): Reply[];
}

export function write(file: string, content: string | object) {
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, typeof content === "string" ? content : JSON.stringify(content, null, 2));
}

const KEY = "dummy-key-for-the-scripted-model";
/** Permission settings below ask about whatever starts with this. */
const GUARD = "nice ";

const STATUSES = ["completed", "in_progress"];
const steps = (field: string, titles: string[], more = {}) =>
  titles.map((title, index) => ({ [field]: title, status: STATUSES[index], ...more }));

export const claudeCode: Program = {
  name: "claude-code",
  prepare({ home, repo, model }) {
    write(`${home}/.claude.json`, {
      hasCompletedOnboarding: true,
      customApiKeyResponses: { approved: [KEY.slice(-20)] },
      projects: { [repo]: { hasTrustDialogAccepted: true } },
    });
    const allow = ["touch", "sed", "sh", "git", "loopwatch"].map((program) => `Bash(${program} *)`);
    write(`${home}/.claude/settings.json`, { permissions: { allow } });
    return {
      ANTHROPIC_BASE_URL: model,
      ANTHROPIC_API_KEY: KEY,
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
      CLAUDE_CODE_ENABLE_TODO_TOOLS: "1",
      CLAUDE_CODE_MAX_RETRIES: "0",
      DISABLE_AUTOUPDATER: "1",
    };
  },
  headless: (prompt) => ["claude", "-p", prompt, "--permission-mode", "manual"],
  resume: (session, prompt) => ["claude", "-p", prompt, "--permission-mode", "manual", "--resume", session],
  terminal: (prompt) => ["claude", prompt, "--permission-mode", "manual"],
  plan: (...titles) => [
    ...titles.map((subject) => ({ tool: "TaskCreate", input: { subject, description: subject } })),
    ...STATUSES.map((status, index) => ({ tool: "TaskUpdate", input: { taskId: `${index + 1}`, status } })),
  ],
  shell: (command) => ({ tool: "Bash", input: { command } }),
  guarded: (command) => ({ tool: "Bash", input: { command: `bash -c '${command}'`, description: "Make the file" } }),
};

export const codex: Program = {
  name: "codex",
  prepare({ home, repo, model }) {
    write(
      `${home}/.codex/config.toml`,
      `model = "scripted"
model_provider = "scripted"
approval_policy = "on-request"
sandbox_mode = "workspace-write"
check_for_update_on_startup = false
[model_providers.scripted]
name = "scripted"
base_url = "${model}/v1"
env_key = "SCRIPTED_KEY"
wire_api = "responses"
[tools.update_plan]
enabled = true
[features]
plugins = false
apps = false
[projects."${repo}"]
trust_level = "trusted"
`,
    );
    return { SCRIPTED_KEY: KEY };
  },
  headless: (prompt) => ["codex", "exec", prompt],
  resume: (session, prompt) => ["codex", "exec", "resume", session, prompt],
  terminal: (prompt) => ["codex", prompt],
  plan: (...titles) => [{ tool: "update_plan", input: { plan: steps("step", titles) } }],
  shell: (cmd) => ({ tool: "exec_command", input: { cmd } }),
  guarded: (cmd) => ({
    tool: "exec_command",
    input: { cmd, sandbox_permissions: "require_escalated", justification: "Make the file" },
  }),
};

export const opencode: Program = {
  name: "opencode",
  prepare({ home, model }) {
    const folder = `${home}/config/opencode`;
    const scripted = {
      tool_call: true,
      limit: { context: 100_000, output: 1000 },
      cost: { input: 10, output: 50, cache_read: 1 },
    };
    write(`${folder}/opencode.json`, {
      model: "scripted/m",
      provider: {
        scripted: {
          npm: "@ai-sdk/openai-compatible",
          options: { baseURL: `${model}/v1`, apiKey: KEY },
          models: { m: scripted },
        },
      },
      permission: { bash: { "*": "allow", [`${GUARD}*`]: "ask" } },
    });
    // Without its plugin package in place, OpenCode spends over a minute trying to download it.
    for (const file of ["package.json", "package-lock.json"]) fs.copyFileSync(`${CLIS}/${file}`, `${folder}/${file}`);
    fs.mkdirSync(`${folder}/node_modules`);
    const off = ["MODELS_FETCH", "AUTOUPDATE", "DEFAULT_PLUGINS", "LSP_DOWNLOAD"];
    return Object.fromEntries(off.map((name) => [`OPENCODE_DISABLE_${name}`, "1"]));
  },
  headless: (prompt) => ["opencode", "run", prompt],
  resume: (session, prompt) => ["opencode", "run", "--session", session, prompt],
  terminal: (prompt) => ["opencode", "--prompt", prompt],
  plan: (...titles) => [{ tool: "todowrite", input: { todos: steps("content", titles, { priority: "high" }) } }],
  shell: (command) => ({ tool: "bash", input: { command, description: "Run it" } }),
  guarded: (command) => ({ tool: "bash", input: { command: GUARD + command, description: "Make the file" } }),
};

const geminiFlags = ["-m", "gemini-2.5-pro"];
const geminiShell = (command: string) => ({
  tool: "run_shell_command",
  input: { command, description: "Make the file" },
});

export const gemini: Program = {
  name: "gemini",
  prepare({ home, model }) {
    write(`${home}/.gemini/settings.json`, {
      security: { auth: { selectedType: "gemini-api-key" } },
      privacy: { usageStatisticsEnabled: false },
      general: { enableAutoUpdate: false },
    });
    return { GEMINI_API_KEY: KEY, GOOGLE_GEMINI_BASE_URL: model, GEMINI_CLI_TRUST_WORKSPACE: "true" };
  },
  headless: (prompt) => ["gemini", "-p", prompt, ...geminiFlags, "--approval-mode", "yolo"],
  resume: (session, prompt) => [...gemini.headless(prompt), "--resume", session],
  terminal: (prompt) => ["gemini", "-i", prompt, ...geminiFlags],
  plan: (...titles) => [{ tool: "write_todos", input: { todos: steps("description", titles) } }],
  shell: geminiShell,
  guarded: geminiShell,
};
