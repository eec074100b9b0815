import type { Format, Reader } from "@/lib/harnesses/transcripts/format";
import { Recent } from "@/lib/harnesses/transcripts/recent";
import type { Story } from "@/lib/harnesses/transcripts/story";
import { signature, Tally, type Tokens } from "@/lib/harnesses/transcripts/tokens";
import { amount, digest, integer, lastName, object, text, unwrap, wordsIn } from "@/lib/harnesses/transcripts/values";
import { isObject, type JsonObject } from "@/lib/protocol/json";
import { readOutput } from "./transcript-output";

const ROW_TYPES = new Set(["session_meta", "turn_context", "response_item", "event_msg"]);
/** Context that Codex sends in the person's name. */
const NOT_A_PROMPT =
  /^(?:# AGENTS\.md instructions|<\/?(?:environment_context|user_instructions|turn_aborted|skill|subagent_notification|user_shell_command|recommended_plugins|image)\b)/;
/** These run at the provider, so no row with a result follows. */
const HOSTED_CALLS = new Set(["web_search_call", "image_generation_call"]);

/** The first rollouts had a bare header, and their items no wrapper. */
const isBareHeader = (row: JsonObject) => typeof row.id === "string" && "timestamp" in row && "instructions" in row;

function tokensOf(value: unknown): Tokens {
  const usage = object(value);
  return {
    inputTokens: amount(usage.input_tokens),
    outputTokens: amount(usage.output_tokens),
    cacheReadTokens: amount(usage.cached_input_tokens),
    cacheWriteTokens: amount(usage.cache_write_input_tokens),
  };
}

class Rollout implements Reader {
  private row = 0;
  private begun = false;
  private ownFrom = 0;
  private model: string | undefined;
  /** Newer versions write each response's usage in two kinds of row. The kind seen first is the one that counts. */
  private usageFrom: "token_count" | "token_usage_record" | undefined;
  private lastTotal = "";
  private readonly tally = new Tally();
  private readonly calls = new Recent<{ call: string; exitCode?: number }>();

  constructor(private readonly story: Story) {}

  read(row: JsonObject): void {
    this.row += 1;
    const payload = isObject(row.payload) ? row.payload : row;
    this.story.at(row.timestamp);
    if (!this.begun) this.begin(row.type === "session_meta" || isBareHeader(row) ? payload : {}, row);
    // A subagent's file opens with a copy of its parent's history.
    if ((integer(row.ordinal) ?? this.ownFrom) < this.ownFrom) return;
    if (row.type === "turn_context") this.model = text(payload.model) ?? this.model;
    else if (row.type === "token_usage_record") this.readUsageRecord(payload);
    else if (row.type === "event_msg") this.readEvent(payload);
    else if (row.type === "response_item" || payload === row) this.readItem(payload);
    this.story.learn({ model: this.model });
  }

  private begin(meta: JsonObject, row: JsonObject): void {
    this.begun = true;
    this.ownFrom = integer(meta.subagent_history_start_ordinal) ?? 0;
    const git = object(meta.git);
    const spawn = object(object(object(meta.source).subagent).thread_spawn);
    if (!text(meta.id)) this.story.notes.add("the first row, which names the session, is missing");
    this.story.begin(text(meta.id) ?? `codex-${digest(text(row.timestamp))}`, {
      harness: "codex",
      parent: text(meta.parent_thread_id ?? spawn.parent_thread_id),
      repo: lastName(meta.cwd ?? git.repository_url),
      branch: text(git.branch),
      commit: text(git.commit_hash),
    });
  }

  private readItem(item: JsonObject): void {
    const { story } = this;
    const type = text(item.type) ?? "";
    const callId = text(item.call_id) ?? text(item.id) ?? "";
    if (type === "message" && item.role === "assistant") story.say(`${this.row}`, wordsIn(item.content));
    else if (type === "message" && item.role === "user") {
      const parts = (Array.isArray(item.content) ? item.content : [item.content]).map((part) => wordsIn(part).trim());
      story.prompt(`${this.row}`, wordsIn(parts.filter((part) => !NOT_A_PROMPT.test(part))));
    } else if (type.endsWith("_call")) {
      // Some providers use the same id for every call.
      const call = `${callId}:${this.row}`;
      const input = unwrap(item.arguments ?? item.input ?? item.action ?? item.revised_prompt);
      story.startTool(call, text(item.name) ?? text(type.slice(0, -"_call".length)), input);
      if (HOSTED_CALLS.has(type)) story.finishTool(call, { ok: item.status !== "failed" });
      else this.calls.set(callId, { call });
    } else if (type.endsWith("_output")) {
      const open = this.calls.get(callId);
      const result = readOutput(item.output);
      if (open) story.finishTool(open.call, { ...result, exitCode: result.exitCode ?? open.exitCode });
    }
  }

  /** Events repeat the items' messages and calls, so only what the items lack is taken from them. */
  private readEvent(event: JsonObject): void {
    const item = event.type === "item_completed" ? object(event.item) : event;
    const open = this.calls.get(text(item.call_id ?? item.id) ?? "");
    if (open) open.exitCode ??= integer(item.exit_code);
    if (event.type === "token_count" && isObject(event.info)) this.readTokenCount(event.info);
    if (event.type === "thread_name_updated") this.story.rename(text(event.thread_name));
    if (event.type === "error") {
      const message = text(event.message);
      this.story.idle(
        `${this.row}`,
        /(?:usage|rate) limit/i.test(message ?? "") ? "rate_limited" : "resource_down",
        message,
      );
    }
  }

  private readTokenCount(info: JsonObject): void {
    this.usageFrom ??= "token_count";
    const total = tokensOf(info.total_token_usage);
    // The row is written again, unchanged, whenever the rate limits are.
    if (this.usageFrom !== "token_count" || signature(total) === this.lastTotal) return;
    this.lastTotal = signature(total);
    const used = info.last_token_usage ? this.tally.add(tokensOf(info.last_token_usage)) : this.tally.reach(total);
    this.story.use(`${this.row}`, this.model, used);
  }

  private readUsageRecord(record: JsonObject): void {
    this.usageFrom ??= "token_usage_record";
    if (this.usageFrom !== "token_usage_record") return;
    this.story.use(text(record.response_id) ?? `${this.row}`, this.model, tokensOf(record.usage));
  }
}

export const codexRollout: Format = {
  name: "Codex",
  recognises: (row) => (ROW_TYPES.has(text(row.type) ?? "") && isObject(row.payload)) || isBareHeader(row),
  open: (story) => new Rollout(story),
};
