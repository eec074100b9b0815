import type { Manifest } from "../shared/manifest";

export const sweAgent: Manifest = { name: "swe-agent", label: "SWE-agent", imports: true, connects: false };
