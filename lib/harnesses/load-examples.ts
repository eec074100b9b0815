import { HARNESSES } from "./list";
import type { Example } from "./shared/transcripts/example";

/** For tests: the examples of every harness that can be imported. `name` is unique, and `label` is the harness's. */
export async function loadExamples(): Promise<(Example & { name: string; label: string })[]> {
  const lists = HARNESSES.filter(({ imports }) => imports).map(async ({ name, label }) => {
    const { examples }: { examples: Example[] } = await import(`./${name}/fixtures.ts`);
    if (examples.length === 0) throw new Error(`${name}/fixtures.ts has no example.`);
    return examples.map((example, index) => ({ ...example, name: `${name}-${index + 1}`, label }));
  });
  return (await Promise.all(lists)).flat();
}
