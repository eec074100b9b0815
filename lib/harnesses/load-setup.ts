import type { ConnectableHarness } from "./shared/manifest";
import type { Setup } from "./shared/setup/installation";

export async function loadSetup({ name }: ConnectableHarness): Promise<Setup> {
  const { setup }: { setup: Setup } = await import(`./${name}/setup.ts`);
  return setup;
}
