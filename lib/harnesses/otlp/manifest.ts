import type { Manifest } from "../shared/manifest";

export const otlp: Manifest = { name: "otlp", label: "OTLP JSON", imports: true, connects: false };
