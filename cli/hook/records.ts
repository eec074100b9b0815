import fs from "node:fs";
import type { Recorded } from "@/lib/harnesses/hooks/adapter";
import { isFields } from "@/lib/harnesses/hooks/fields";
import { parseObject } from "@/lib/sdk/transport";
import { printOf } from "./calls";
import { halted } from "./control";
import { digest } from "./memory";
import type { RunNotes } from "./notes";
import { reportResult } from "./results";
import type { Session } from "./session";

/** A long conversation that is resumed is caught up with over several calls, so that none is slow. */
const CHUNK_BYTES = 8 * 1024 * 1024;
const UNKNOWN_WINDOW_STEP = 100_000;

/** What a transcript has gained since `read`, and how far that is. */
export function recordsAfter({ adapter }: Session, file: string, read: RunNotes["read"] | undefined) {
  const size = fs.statSync(file, { throwIfNoEntry: false })?.size ?? 0;
  // Reading a rewritten file again is harmless, since usage has fixed ids.
  const offset = read?.file === file && read.offset <= size ? read.offset : 0;
  if (offset === size) return null;
  const chunk = Buffer.allocUnsafe(Math.min(CHUNK_BYTES, size - offset));
  const handle = fs.openSync(file, "r");
  const length = fs.readSync(handle, chunk, 0, chunk.length, offset);
  fs.closeSync(handle);
  // The last line may be half written. One that fills a whole chunk is stepped over.
  const end = chunk.subarray(0, length).lastIndexOf("\n") + 1 || (length === CHUNK_BYTES ? length : 0);
  const rows = chunk.toString("utf8", 0, end).split("\n").filter(Boolean).map(parseObject);
  return { found: rows.filter(isFields).flatMap(adapter.recorded), read: { file, offset: offset + end } };
}

function newRecords(session: Session): Recorded[] {
  const { adapter, scene, memory } = session;
  if (typeof scene.records !== "string") return (scene.records ?? []).filter(isFields).flatMap(adapter.recorded);
  const news = recordsAfter(session, scene.records, memory.get("read"));
  if (news) memory.set("read", news.read);
  return news?.found ?? [];
}

/** A fork's transcript begins with a copy of another run's, whose tokens that run has counted. */
export function skipRecords({ scene, memory }: Session): void {
  memory.set("forked", true);
  if (typeof scene.records !== "string") return;
  memory.set("read", { file: scene.records, offset: fs.statSync(scene.records, { throwIfNoEntry: false })?.size ?? 0 });
}

/** Reports what the agent said, unless that was the last thing reported. */
export function reportWords({ link, memory }: Session, text: string | undefined): void {
  if (!text || memory.get("words") === text.trim()) return;
  memory.set("words", text.trim());
  link.report({ type: "message", text });
}

/** From half full, each further tenth of the window is reported once. */
function reportContext({ link, memory, scene }: Session, tokens: number, told: number | undefined): void {
  const known = memory.get("context");
  const window = scene.contextWindow ?? told ?? known?.window;
  const step = window ? Math.max(0, Math.floor((tokens / window) * 10) - 4) : Math.floor(tokens / UNKNOWN_WINDOW_STEP);
  if (tokens === 0 ? !told : step === known?.step && window === known.window) return;
  memory.set("context", { window, step: tokens === 0 ? (known?.step ?? 0) : step });
  if (step <= (known?.step ?? 0)) return;
  const share = window ? `, ${Math.round((tokens / window) * 100)}% of the window` : "";
  link.report({
    type: "context.grew",
    tokens,
    window,
    text: `The context holds ${tokens.toLocaleString("en-US")} tokens${share}.`,
  });
}

/** Reports what the harness has written down since the last call, and gives it. */
export function readRecords(session: Session): Recorded[] {
  const { adapter, link, memory } = session;
  const found = newRecords(session);
  if (found.some(({ kind }) => kind === "copied")) memory.set("forked", true);
  const usage = new Map(found.flatMap((one) => (one.kind === "usage" ? [[one.call, one] as const] : [])));
  for (const { kind: _, ...used } of usage.values()) {
    // A fork's running total includes what the conversation that it copied had cost.
    if (adapter.costAtExit && used.costUsd !== undefined && memory.get("forked")) continue;
    link.report({ type: "usage", id: `usage-${digest(JSON.stringify(used))}`, ...used });
  }
  const phase = memory.get("phase")?.is;
  // A transcript lags behind the hooks, and anything but its tokens would reopen a run that has ended.
  if (phase === "finished" || halted(session)) return found;
  for (const one of found) {
    const result = one.kind === "exit" ? memory.take("unsettled", one.call) : undefined;
    if (one.kind === "exit" && result)
      reportResult(session, { ...result, exitCode: one.exitCode, ok: one.exitCode === 0 });
  }
  // Only a call that is about to run needs its id, and history has thousands.
  for (const one of found.filter((one) => one.kind === "call").slice(-20)) {
    if (!memory.get("call", one.call)) memory.set("planned", { call: one.call, print: printOf(one) }, one.call);
  }
  const hadLastWords = phase === "idle" && memory.get("words");
  if (!hadLastWords) reportWords(session, found.findLast((one) => one.kind === "words")?.text);
  const tokens = [...usage.values()].findLast((one) => one.inputTokens)?.inputTokens ?? 0;
  reportContext(session, tokens, found.findLast((one) => one.kind === "window")?.tokens);
  const last = found.findLast((one) => one.kind === "failure" || (one.kind === "usage" && one.inputTokens));
  if (last?.kind === "failure") memory.set("failure", last);
  else if (last) memory.take("failure");
  return found;
}
