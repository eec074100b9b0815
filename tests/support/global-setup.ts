import type { TestProject } from "vitest/node";
import { createDatabase, startPostgres } from "./postgres";
import { startServer } from "./server";
import { dataTemplate } from "./template";

declare module "vitest" {
  interface ProvidedContext {
    database: "embedded" | "postgres";
    server: { url: string; databaseUrl: string | null; template: string | null };
  }
}

/** Starts the server that a test project shares, on the database that the project names. */
export default async function setup(project: TestProject) {
  const cluster = project.getProvidedContext().database === "postgres" ? await startPostgres() : null;
  const template = cluster ? null : await dataTemplate();
  const server = await startServer({ databaseUrl: cluster && (await createDatabase(cluster.url)), template }).catch(
    async (error) => {
      await cluster?.dispose();
      throw error;
    },
  );
  project.provide("server", { url: server.url, databaseUrl: server.databaseUrl, template });
  return async () => {
    const errors = server
      .output()
      .split("\n")
      .filter((line) => /^\{"level":[56]0/.test(line));
    await server.dispose();
    await cluster?.dispose();
    if (errors.length === 0) return;
    console.error(`The server logged errors:\n${errors.slice(0, 5).join("\n")}`);
    process.exitCode = 1;
  };
}
