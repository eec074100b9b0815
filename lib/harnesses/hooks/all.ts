import { claudeCode } from "../claude-code/hooks/adapter";
import { codex } from "../codex/hooks/adapter";
import { gemini } from "../gemini/hooks/adapter";
import { opencode } from "../opencode/hooks/adapter";
import type { Adapter, HarnessName } from "./adapter";

export const ADAPTERS: Record<HarnessName, Adapter> = { "claude-code": claudeCode, codex, opencode, gemini };
