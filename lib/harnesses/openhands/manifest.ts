import type { Manifest } from "../shared/manifest";

export const openhands: Manifest = { name: "openhands", label: "OpenHands", imports: true, connects: false };
