// A coding agent's work, at about 600 bytes an event: it reads, edits, runs the tests, and now and then is judged.

const AREAS = [
  "auth",
  "billing",
  "search",
  "upload",
  "profile",
  "orders",
  "reports",
  "export",
  "mail",
  "admin",
  "cache",
];
const WORDS = "value result option request handler config session record filter buffer client parser".split(" ");

/** Different for each `n`, and the same on every run of the benchmark. */
export function sourceText(n: number, chars: number): string {
  let text = "";
  for (let line = 0; text.length < chars; line++) {
    const word = (step: number) => WORDS[(n * step + line * (step + 2)) % WORDS.length];
    text += `  const ${word(1)}${(n + line) % 89} = await ${word(5)}.${word(7)}(${word(11)}, ${(n * 31 + line) % 997});\n`;
  }
  return text.slice(0, chars);
}

type Text = typeof sourceText;

const areaOf = (n: number) => AREAS[Math.floor(n / 10) % AREAS.length];
export const fileOf = (n: number) => `src/${areaOf(n)}/${WORDS[Math.floor(n / 110) % WORDS.length]}.ts`;

const readFile = (n: number, text: Text) => ({
  tool: "Read",
  input: { file_path: fileOf(n), offset: n },
  output: text(n, 750),
});

function editFile(n: number, text: Text) {
  const input = { file_path: fileOf(n), old_string: text(n, 250), new_string: text(n + 1, 300) };
  return { tool: "Edit", input, output: "The file has been updated.", ok: true };
}

function testRun(n: number, text: Text) {
  const failed = Math.floor(n / 10) % 3;
  const failure = ` FAIL  ${fileOf(n).replace(".ts", ".test.ts")} > ${areaOf(n)} keeps its ${WORDS[n % 7]}\nAssertionError: expected ${n % 17} to be 20\n`;
  const summary = ` Test Files  ${failed ? "1 failed" : "1 passed"} (1)\n      Tests  ${failed ? `${failed} failed | ` : ""}${40 - failed} passed (40)\n`;
  const output = `${failed ? failure : ""}${text(n, 400)}\n${summary}`;
  return { tool: "Bash", input: { command: `npx vitest run src/${areaOf(n)}` }, output, exitCode: Math.min(failed, 1) };
}

function bodyOf(run: string, n: number, text: Text): object {
  if (n === 0) return { type: "run.started", title: `Mend ${run}`, task: "mend", harness: "bench", model: "small" };
  if (n % 100 === 99) return { type: "verdict", ok: true, checks: [{ name: "tests", passed: 40, failed: 0 }] };
  const finished = { type: "tool.finished", call: `call-${n}`, durationMs: 40 };
  switch (n % 10) {
    case 0:
      return { type: "message", text: `Next I will look at ${fileOf(n)}.\n${text(n, 500)}` };
    case 1:
    case 3:
    case 4:
      return { ...finished, ...readFile(n, text) };
    case 5:
    case 6:
      return { ...finished, ...editFile(n, text) };
    case 8:
      return { ...finished, ...testRun(n, text) };
    default:
      return { type: "usage", call: `model-${n}`, model: "small", inputTokens: 9000, outputTokens: 200, costUsd: 0.01 };
  }
}

/** What hooks report: the start of a tool call when `n` is even, and its end when `n` is odd. */
export function hookEventOf(run: string, n: number, text: Text) {
  const index = Math.floor(n / 2);
  const makeCall = [readFile, readFile, editFile, editFile, testRun][index % 5] ?? readFile;
  const { tool, input, ...result } = makeCall(index * 2, text);
  const event = { run, id: `h${n}`, at: new Date().toISOString(), call: `hook-${index}`, tool, input };
  return n % 2 === 0 ? { ...event, type: "tool.started" } : { ...event, type: "tool.finished", ...result };
}

export const STEP_MS = 1000;
/** Long enough ago that no event of a long run is dated in the future. */
const START = Date.now() - 2 * 86_400_000;

export const eventOf = (run: string, n: number, text = sourceText) => ({
  run,
  id: `e${n}`,
  at: START + n * STEP_MS,
  ...bodyOf(run, n, text),
});

export const eventsOf = (run: string, from: number, count: number, text = sourceText) =>
  Array.from({ length: count }, (_, index) => eventOf(run, from + index, text));

/** Batches of 200 events, as text. Eight runs are under way at once, and each lasts for five batches. */
export function batchesOf(name: string, count: number): string[] {
  return Array.from({ length: count }, (_, n) => {
    const run = `${name}-${Math.floor(n / 40)}-${n % 8}`;
    return JSON.stringify(eventsOf(run, (Math.floor(n / 8) % 5) * 200, 200));
  });
}
