import type { JsonObject } from "@/lib/values/json";

import type { EventBuilder } from "../shared/transcripts/event-builder";
import type { Format, Reader } from "../shared/transcripts/format";
import { digest } from "../shared/transcripts/ids";
import { signature, Tally } from "../shared/transcripts/tokens";
import { contentText, text } from "../shared/values";
import { execReader, isExecEvent } from "./exec-events";
import { isInjected, isRow, parseRow, type Row, type Session, stampOf } from "./parser";
import { CallReader } from "./read-calls";

const COPIED_KINDS = new Set<Row["kind"]>(["message", "call", "output", "usage_record", "token_count"]);

const promptIn = (blocks: unknown[]) =>
  contentText(blocks.map((block) => contentText(block).trim()).filter((part) => !isInjected(part)));

class Rollout implements Reader {
  private row = 0;
  private ownFrom = 0;
  private model: string | undefined;
  /** Newer versions write each response's usage in two kinds of row. The kind seen first is the one that counts. */
  private usageFrom: "token_count" | "usage_record" | undefined;
  private lastTotal = "";
  private readonly tally = new Tally();
  private readonly calls: CallReader;
  /** Digests of the rows of the session that this one was forked from, and how far the copy has come. */
  private readonly original: string[] = [];
  private copiedUpTo = 0;

  constructor(private readonly builder: EventBuilder) {
    this.calls = new CallReader(builder);
  }

  readOriginal(record: JsonObject): void {
    const row = parseRow(record);
    if (row && COPIED_KINDS.has(row.kind)) this.original.push(digest(JSON.stringify(row)));
  }

  read(record: JsonObject): void {
    this.row += 1;
    const [row, { time, ordinal }] = [parseRow(record), stampOf(record)];
    this.builder.setTime(time);
    if (this.row === 1) {
      const header = row?.kind === "session" ? row : undefined;
      this.ownFrom = header?.ownFrom ?? 0;
      this.begin(header?.session ?? {}, time);
    }
    if (ordinal !== undefined && ordinal < this.ownFrom) return;
    if (row && !this.isCopied(row)) this.readRow(row, `${this.row}`);
    this.builder.addFacts({ model: this.model });
  }

  /** The copy ends at the first row that the original does not have. */
  private isCopied(row: Row): boolean {
    if (this.original.length === 0 || row.kind === "turn_context") return false;
    if (!COPIED_KINDS.has(row.kind)) return true;
    this.copiedUpTo = this.original.indexOf(digest(JSON.stringify(row)), this.copiedUpTo) + 1;
    if (this.copiedUpTo === 0) this.original.length = 0;
    else if (row.kind === "token_count") {
      this.tally.reach(row.total);
      this.lastTotal = signature(row.total);
    }
    return this.copiedUpTo > 0;
  }

  private begin({ id, ...facts }: Session, time: unknown): void {
    if (!id) this.builder.notes.add("the first row, which names the session, is missing");
    this.builder.beginRun(id ?? `codex-${digest(text(time))}`, { harness: "codex", ...facts });
  }

  private readRow(row: Row, id: string): void {
    const { builder } = this;
    switch (row.kind) {
      case "turn_context":
        this.model = row.model ?? this.model;
        break;
      case "message":
        if (row.role === "assistant") builder.agentMessage(id, contentText(row.blocks));
        else {
          this.calls.endBatch();
          builder.userMessage(id, promptIn(row.blocks));
        }
        break;
      case "call":
        this.calls.start(row, id);
        break;
      case "output":
        this.calls.finish(row);
        break;
      case "item_completed":
      case "command_ended":
        this.calls.commandEnded(row.call, row.exitCode, row.ended);
        break;
      case "interrupt":
        builder.interrupt(id);
        break;
      case "usage_record":
        this.usageFrom ??= row.kind;
        if (this.usageFrom === row.kind) builder.usage(row.response ?? id, this.model, row.tokens);
        break;
      case "token_count":
        this.usageFrom ??= row.kind;
        // The row is written again, unchanged, whenever the rate limits are.
        if (this.usageFrom !== row.kind || signature(row.total) === this.lastTotal) break;
        this.lastTotal = signature(row.total);
        builder.usage(id, this.model, row.last ? this.tally.add(row.last) : this.tally.reach(row.total));
        break;
      case "error":
        builder.idle(
          id,
          /(?:usage|rate) limit/i.test(row.message ?? "") ? "rate_limited" : "resource_down",
          row.message,
        );
        break;
      case "title":
        builder.setTitle(row.title);
        break;
    }
  }
}

export const format: Format = {
  recognises: (record) => isRow(record) || isExecEvent(record),
  sessionOf(first) {
    const row = parseRow(first);
    return row?.kind === "session" ? { id: row.session.id, copiedFrom: row.copiedFrom } : {};
  },
  open(builder) {
    const rollout = new Rollout(builder);
    const readExec = execReader(builder);
    return {
      readOriginal: (record) => rollout.readOriginal(record),
      read: (record) => readExec(record) || rollout.read(record),
    };
  },
};
