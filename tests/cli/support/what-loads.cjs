// Preloaded into a process. At its exit, writes what it has used that is slow to start to the file in WHAT_LOADS.
const { writeFileSync } = require("node:fs");
const vm = require("node:vm");

const used = { bytecode: [], locales: [] };

vm.Script = class extends vm.Script {
  constructor(...args) {
    super(...args);
    used.bytecode.push(this.cachedDataRejected === false ? "accepted" : "missing or rejected");
  }
};

for (const [owner, names] of [
  [Intl, Object.getOwnPropertyNames(Intl)],
  [String.prototype, ["localeCompare"]],
  [Number.prototype, ["toLocaleString"]],
  [Date.prototype, ["toLocaleString", "toLocaleDateString", "toLocaleTimeString"]],
]) {
  for (const name of names) {
    const original = owner[name];
    Object.defineProperty(owner, name, {
      get() {
        used.locales.push(name);
        return original;
      },
    });
  }
}

process.on("exit", () => {
  // Of Node's internal modules only the packages that it embeds, such as undici: the rest differ by version.
  const builtIn = process.moduleLoadList.flatMap(
    (entry) => /^NativeModule ((?!internal\/).+|internal\/deps\/.+)/.exec(entry)?.[1] ?? [],
  );
  const files = Object.keys(require.cache).filter((file) => file !== __filename);
  writeFileSync(process.env.WHAT_LOADS, JSON.stringify({ ...used, builtIn, files }));
});
