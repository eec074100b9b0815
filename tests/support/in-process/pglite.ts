import fs from "node:fs";
import path from "node:path";
import { PGlite } from "@electric-sql/pglite";
import { onTestFinished } from "vitest";
import { removeFolder, tempFolder } from "../process";
import { dataTemplate } from "../template";

/** A bare PGlite for the test that is running, in a tenth of the time that `PGlite.create()` takes. */
export async function emptyPGlite(): Promise<PGlite> {
  const folder = tempFolder("pglite");
  fs.cpSync(path.join(await dataTemplate(), "postgres"), folder, { recursive: true });
  const client = await PGlite.create(folder);
  onTestFinished(() => client.close().finally(() => removeFolder(folder)));
  await client.exec("drop schema loopwatch cascade");
  return client;
}
