import type { Manifest } from "../shared/manifest";

export const loopwatch: Manifest = { name: "loopwatch", label: "Loopwatch", imports: true, connects: false };
