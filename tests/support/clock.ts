import fs from "node:fs";
import path from "node:path";
import { removeFolder, tempFolder } from "./process";
import { startOwnServer } from "./shared";

const preload = (file: string) => `
const { readFileSync } = require("node:fs");
const Real = Date;
const realNow = Date.now;
const now = () => realNow() + Number(readFileSync(${JSON.stringify(file)}, "utf8"));
Real.now = now;
globalThis.Date = new Proxy(Real, {
  construct: (target, given, made) => Reflect.construct(target, given.length ? given : [now()], made),
});
`;

/** A server whose date the test sets, so that days of waiting pass through the real API. It ticks on from there. */
export async function startServerAt(start: number) {
  const folder = tempFolder("clock");
  const [offsetFile, script] = [path.join(folder, "offset"), path.join(folder, "preload.cjs")];
  let offset = 0;
  function setClock(at: number) {
    offset = at - Date.now();
    fs.writeFileSync(`${offsetFile}.next`, `${offset}`);
    fs.renameSync(`${offsetFile}.next`, offsetFile);
  }
  setClock(start);
  fs.writeFileSync(script, preload(offsetFile));
  const server = await startOwnServer({ env: { NODE_OPTIONS: `--require ${JSON.stringify(script)}` } });
  const now = () => Date.now() + offset;
  return {
    ...server,
    now,
    setClock,
    pass: (ms: number) => setClock(now() + ms),
    async dispose() {
      await server.dispose();
      removeFolder(folder);
    },
  };
}
