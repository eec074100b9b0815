import type { Manifest } from "../shared/manifest";

export const atif: Manifest = { name: "atif", label: "ATIF", imports: true, connects: false };
