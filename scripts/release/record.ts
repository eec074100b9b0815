// Records what this version promises, for every later one to be tested against: `npm run release`.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { version } from "../../package.json";
import { apiOf } from "../../tests/support/api";
import { CLI } from "../../tests/support/process";
import { startServer } from "../../tests/support/server";
import { fillSample, readSample } from "./sample";
import { currentSurface, RELEASES } from "./surface";

const folder = path.join(RELEASES, version);
if (fs.existsSync(folder)) {
  console.error(`Version ${version} is recorded already. Raise the version in package.json first.`);
  process.exit(2);
}

const server = await startServer();
try {
  const api = apiOf(server.url);
  await fillSample(api);
  const embeddedPostgres = fs.readFileSync(path.join(server.data, "postgres", "PG_VERSION"), "utf8").trim();
  const files = { "surface.json": currentSurface(), "data.json": { embeddedPostgres, held: await readSample(api) } };
  fs.mkdirSync(folder, { recursive: true });
  for (const [name, value] of Object.entries(files)) fs.writeFileSync(path.join(folder, name), JSON.stringify(value));
  const env = server.env as NodeJS.ProcessEnv;
  execFileSync(process.execPath, [CLI, "backup", path.join(folder, "data.backup")], { env });
  console.log(`Recorded ${path.relative(process.cwd(), folder)}. Commit it.`);
} finally {
  await server.dispose();
}
