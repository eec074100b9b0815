import type { Adapter, Hooks } from "./shared/hooks/adapter";
import type { ConnectableHarness } from "./shared/manifest";

/**
 * esbuild bundles every file that the pattern matches, even where the function is not used. So each part of a harness
 * has a loader in a file of its own, and the hook, which starts at every step, carries no set-up and no importer.
 */
export async function loadAdapter(harness: ConnectableHarness): Promise<Adapter> {
  const { hooks }: { hooks: Hooks } = await import(`./${harness.name}/hooks.ts`);
  const { resume }: Pick<Adapter, "resume"> = harness.resumes ? await import(`./${harness.name}/resume.ts`) : {};
  return { ...harness, ...hooks, resume };
}
