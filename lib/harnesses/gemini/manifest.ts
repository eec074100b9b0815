import type { ConnectableHarness } from "../shared/manifest";

export const gemini: ConnectableHarness = {
  name: "gemini",
  label: "Gemini CLI",
  shortLabel: "Gemini",
  imports: true,
  connects: true,
  afterConnecting:
    "Start Gemini CLI as you always do. No hook can answer its own prompts: to approve from here, connect with `--gate`, start it with `--approval-mode yolo`, and switch Away on.",
  localHistory: true,
  gateHelp: "put every command and edit to a person, for use with --approval-mode yolo",
  showsPrompt: false,
  wake: "never",
  resumes: true,
  markerVariable: "GEMINI_CLI",
};
