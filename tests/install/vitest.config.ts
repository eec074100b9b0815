import { defineConfig } from "vitest/config";
import { ROOT } from "../support/process.ts";

export default defineConfig({
  root: ROOT,
  test: { include: ["tests/install/*.test.ts"], testTimeout: 120_000, hookTimeout: 900_000 },
});
