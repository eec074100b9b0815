import { atif } from "@/lib/harnesses/atif/trajectory";
import { claudeCodeTranscript } from "@/lib/harnesses/claude-code/transcript";
import { codexRollout } from "@/lib/harnesses/codex/transcript";
import { geminiChat } from "@/lib/harnesses/gemini/transcript";
import { loopwatchExport } from "@/lib/harnesses/loopwatch/export";
import { miniSweAgent } from "@/lib/harnesses/mini-swe-agent/trajectory";
import { openHands } from "@/lib/harnesses/openhands/events";
import { sweAgent } from "@/lib/harnesses/swe-agent/trajectory";
import type { JsonObject } from "@/lib/protocol/json";
import type { Format } from "./format";
import { otlpFile } from "./otlp-file";

/** Loopwatch's own comes first, since its events may carry any other field. */
export const FORMATS: Format[] = [
  loopwatchExport,
  claudeCodeTranscript,
  codexRollout,
  geminiChat,
  atif,
  sweAgent,
  miniSweAgent,
  openHands,
  otlpFile,
];

export const formatOf = (record: JsonObject) => FORMATS.find((format) => format.recognises(record));
