import { expect, test } from "vitest";
import { ADAPTERS } from "@/lib/harnesses/hooks/all";
import { tellingRecords } from "./watch-turn";

const message = (id, status) => ({ id, type: "gemini", tokens: { input: 9 }, toolCalls: [{ id: `${id}-0`, status }] });
const cancelled = { type: "info", content: "Request cancelled." };
const lastTelling = (rows) => rows.flatMap(ADAPTERS.gemini.recorded).filter(tellingRecords()).at(-1).kind;

test("a message that is written again after Esc does not hide the interruption, and a new one does", () => {
  expect(lastTelling([message("a", "scheduled"), cancelled, message("a", "cancelled")])).toBe("interrupt");
  expect(lastTelling([message("a", "scheduled"), cancelled, message("b", "scheduled")])).toBe("usage");
});
