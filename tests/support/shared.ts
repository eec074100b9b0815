import { inject } from "vitest";
import { apiOf } from "./api";
import { createDatabase } from "./postgres";
import { type ServerOptions, startServer } from "./server";

/** The server that a test project's files share. `databaseUrl` is null on the embedded database. */
export const shared = inject("server");
export const api = apiOf(shared.url);

/** A server that the test may stop or fill as it likes, on the same kind of database as the shared one. */
export async function startOwnServer(options: ServerOptions = {}) {
  const databaseUrl = shared.databaseUrl && (await createDatabase(shared.databaseUrl));
  return startServer({ databaseUrl, template: shared.template, ...options });
}
