import type { TestProject } from "vitest/node";
import { startPostgres } from "../postgres";
import { dataTemplate } from "../template";

declare module "vitest" {
  interface ProvidedContext {
    /** What each server's database is made from. One of the two is null. */
    storage: { clusterUrl: string | null; template: string | null };
  }
}

export default async function setup(project: TestProject) {
  const cluster = project.getProvidedContext().database === "postgres" ? await startPostgres() : null;
  project.provide("storage", { clusterUrl: cluster?.url ?? null, template: cluster ? null : await dataTemplate() });
  return () => cluster?.dispose();
}
