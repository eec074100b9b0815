import { expect, test } from "vitest";
import { hooks } from "@/lib/harnesses/gemini/hooks";
import { turnActivityFilter } from "./watcher";

const message = (id, status) => ({ id, type: "gemini", tokens: { input: 9 }, toolCalls: [{ id: `${id}-0`, status }] });
const cancelled = { type: "info", content: "Request cancelled." };
const lastActivity = (rows) => rows.flatMap(hooks.parseRecord).filter(turnActivityFilter()).at(-1).kind;

test("a message that is written again after Esc does not hide the interruption, and a new one does", () => {
  expect(lastActivity([message("a", "scheduled"), cancelled, message("a", "cancelled")])).toBe("interrupt");
  expect(lastActivity([message("a", "scheduled"), cancelled, message("b", "scheduled")])).toBe("usage");
});
