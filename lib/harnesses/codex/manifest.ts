import type { ConnectableHarness } from "../shared/manifest";

export const codex: ConnectableHarness = {
  name: "codex",
  label: "Codex",
  imports: true,
  connects: true,
  afterConnecting:
    "Start `codex`, type `/hooks` and trust Loopwatch's hooks. Its prompts can be answered here while Away is on.",
  hidesWorkdir: true,
  localHistory: true,
  showsPrompt: false,
  wake: (session, message) => ["codex", "queue", "--thread", session, `--message=${message}`],
  stopNote: "Codex lets no hook end a turn, so it was told to stop and every further tool call is refused.",
  resumes: true,
  sessionVariable: "CODEX_THREAD_ID",
};
