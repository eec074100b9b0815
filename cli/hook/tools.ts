import type { HappeningOf, Reaction } from "@/lib/harnesses/hooks/adapter";
import { statedReason } from "@/lib/harnesses/hooks/commands";
import { commandOf } from "@/lib/harnesses/hooks/fields";
import { tail } from "@/lib/protocol/text";
import { AT_THE_TERMINAL } from "@/lib/protocol/withdrawal";
import { candidates, closeCall, openCall } from "./calls";
import { exchange, halted, holdWhilePaused, passOn } from "./control";
import { decide, reportRefusal } from "./decide";
import { readRecords } from "./records";
import { reportResult } from "./results";
import type { Session } from "./session";

export async function beforeTool(session: Session, happening: HappeningOf<"before_tool">): Promise<Reaction | null> {
  const { link, memory } = session;
  const { tool, input, prompt } = happening;
  readRecords(session);
  const { call } = openCall(session, happening);
  if (memory.get("phase")?.is !== "busy") memory.set("phase", { is: "busy" });
  memory.take("reason");
  memory.take("continuations");
  link.report({ type: "tool.started", call, tool, input });
  await exchange(session);
  const held = await holdWhilePaused(session);
  if (held?.kind === "deny") reportRefusal(session, call, happening, held.text);
  return held ?? (prompt ? decide(session, { call, tool, input, prompt }) : null);
}

export async function afterTool(session: Session, happening: HappeningOf<"after_tool">): Promise<Reaction | null> {
  const { link, memory } = session;
  const open = candidates(session, happening)[0];
  const call = happening.call ?? open?.call;
  const exit = readRecords(session).findLast((one) => one.kind === "exit" && one.call === call);
  const result = {
    ...happening,
    call,
    ...(exit?.kind === "exit" && { exitCode: exit.exitCode, ok: exit.exitCode === 0 }),
  };
  reportResult(session, result);
  if (call && result.ok === undefined && typeof result.output === "string") {
    memory.set("unsettled", { ...result, output: tail(result.output, 200_000) }, call);
  }
  if (open) closeCall(session, open.call, AT_THE_TERMINAL);
  if (call && memory.take("refused", call)) {
    link.report({
      type: "effect",
      summary: `A rejected ${happening.tool} call ran: the terminal had approved it first.`,
    });
  }
  const reason = statedReason(commandOf(happening.input) ?? "");
  if (reason) memory.set("reason", reason);

  const steers = await exchange(session);
  const stop = halted(session);
  if (stop) return stop;
  const text = [open && memory.take("tell", open.call), passOn(session, steers)].filter(Boolean).join("\n\n");
  return text ? { kind: "inform", text } : null;
}

export function callsOver(session: Session, { calls }: HappeningOf<"calls_over">): null {
  for (const { call, output } of calls) {
    session.memory.take("refused", call);
    const open = session.memory.get("call", call);
    if (!open) continue;
    session.link.report({ type: "tool.finished", call, tool: open.tool, output, ok: false });
    closeCall(session, call, AT_THE_TERMINAL);
  }
  return null;
}
