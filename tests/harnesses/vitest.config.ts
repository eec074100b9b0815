import path from "node:path";
import { defineConfig } from "vitest/config";

const root = path.join(import.meta.dirname, "..", "..");

export default defineConfig({
  root,
  resolve: { alias: { "@": root } },
  test: { include: ["tests/harnesses/*.test.ts"], testTimeout: 240_000, hookTimeout: 120_000, maxWorkers: 4 },
});
