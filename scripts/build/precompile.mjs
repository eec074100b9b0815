import { createHash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import v8 from "node:v8";
import { Script } from "node:vm";

/** Decoding UTF-8 would cost every start 2 ms. esbuild escapes all but regular expressions, where this means the same. */
const asAscii = (/** @type {string} */ code) =>
  code.replace(/[\u0080-\uffff]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);

/** Harnesses may start the hook while it is being built. */
function writeWhole(/** @type {string} */ file, /** @type {string | Buffer} */ content) {
  fs.writeFileSync(`${file}.part`, content);
  fs.renameSync(`${file}.part`, file);
}

/**
 * Turns a CommonJS bundle into a loader that starts it from bytecode, which Node 20 cannot cache by itself. The source
 * moves to a file beside it, and V8 compiles that only if the bytecode is missing or from another version of Node.
 * @param {string} bundle
 */
export function precompile(bundle) {
  const source = `(function (require, __filename, __dirname) {${asAscii(fs.readFileSync(bundle, "utf8"))}\n})`;
  const [folder, name] = [path.dirname(bundle), path.basename(bundle, ".cjs")];
  // V8 compares only the source's length, so the name has to tell two builds apart.
  const build = `${name}-${createHash("sha256").update(source).digest("hex").slice(0, 16)}`;

  // Otherwise only the outermost function would be compiled.
  v8.setFlagsFromString("--no-lazy");
  const script = new Script(source, { filename: path.basename(bundle) });
  v8.setFlagsFromString("--lazy");
  writeWhole(path.join(folder, `${build}.source`), source);
  writeWhole(path.join(folder, `${build}.bytecode`), script.createCachedData());
  writeWhole(
    bundle,
    `const { readFileSync } = require("node:fs");
const source = readFileSync(__dirname + "/${build}.source").toString("latin1");
let cachedData;
try { cachedData = readFileSync(__dirname + "/${build}.bytecode"); } catch {}
new (require("node:vm").Script)(source, { filename: __filename, cachedData })
  .runInThisContext()(require, __filename, __dirname);
`,
  );
  for (const old of fs.readdirSync(folder))
    if (old.startsWith(`${name}-`) && !old.startsWith(build)) fs.rmSync(path.join(folder, old));
}
