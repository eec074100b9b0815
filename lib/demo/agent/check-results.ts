import type { CheckResult } from "@/lib/sdk";

export const lint: CheckResult = { name: "lint", ok: true, command: "npm run lint", failed: 0, durationMs: 3000 };

export function tests(total: number, failing: string[] = [], error = ""): CheckResult {
  const [failed, passed] = [failing.length, total - failing.length];
  const output = [...failing.map((name) => `FAIL ${name}\n${error}`), `${failed} failed, ${passed} passed`].join("\n");
  return {
    name: "tests",
    ok: failed === 0,
    command: "npm test",
    passed,
    failed,
    failing,
    output,
    durationMs: total * 150,
  };
}

export function types(errors = 0): CheckResult {
  const failing = Array.from({ length: errors }, (_, n) => `src/models/record-${n + 1}.ts: TS7006`);
  const output = failing.map((name) => `${name}: Parameter 'row' implicitly has an 'any' type.`).join("\n");
  return {
    name: "types",
    ok: errors === 0,
    command: "npx tsc --noEmit",
    failed: errors,
    failing,
    output,
    durationMs: 8000,
  };
}
