import type { Manifest } from "../shared/manifest";

export const miniSweAgent: Manifest = {
  name: "mini-swe-agent",
  label: "mini-swe-agent",
  imports: true,
  connects: false,
};
