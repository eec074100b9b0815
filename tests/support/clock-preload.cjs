// Loaded into the built server. When that publishes its context (lib/server/context/current.ts), the test's clock goes in.
const { readFileSync } = require("node:fs");

function now() {
  const { heldAt, offset } = JSON.parse(readFileSync(process.env.LOOPWATCH_TEST_CLOCK, "utf8"));
  return heldAt ?? Date.now() + offset;
}

let context;
Object.defineProperty(globalThis, "loopwatch", {
  get: () => context,
  set(published) {
    Object.assign(published.clock, { now, date: () => new Date(now()) });
    context = published;
  },
});
