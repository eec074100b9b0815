import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { readEvent } from "@/lib/server/ingest/read-event";
import { CONNECTABLE } from "./list";
import { loadAdapter } from "./load-adapter";
import { loadExamples } from "./load-examples";
import { loadFormats } from "./load-formats";
import { readAs } from "./shared/transcripts/example";

const [FORMATS, EXAMPLES] = await Promise.all([loadFormats(), loadExamples()]);
const formatOf = (records) =>
  records.map((record) => FORMATS.find((format) => format.recognises(record))).find(Boolean);

test.each(EXAMPLES)("$name: is recognised as its own format", ({ records, label }) => {
  expect(formatOf(records("s")).label).toBe(label);
});

test.each(EXAMPLES.filter(({ growsFrom }) => growsFrom))(
  "$name: a file that has grown still gives every event that it gave before",
  (example) => {
    const records = example.records("s");
    const whole = readAs(formatOf(records), records);
    for (let rows = example.growsFrom; rows < records.length; rows++) {
      const start = records.slice(0, rows);
      expect(whole).toEqual(expect.arrayContaining(readAs(formatOf(start), start)));
    }
  },
);

describe("damaged files", () => {
  const odd = fc.oneof(
    fc.jsonValue({ maxDepth: 2 }),
    fc.constantFrom(undefined, "", " ", "x".repeat(500), -1, 1e308, 0.5, "__proto__", "\0\ud800", { toString: 1 }, [
      null,
    ]),
  );

  /** Puts each value in the place of one field, anywhere in the records. */
  function damage(records, changes) {
    const copy = structuredClone(records);
    const places = (value) =>
      typeof value === "object" && value
        ? Object.keys(value).flatMap((key) => [[value, key], ...places(value[key])])
        : [];
    const all = copy.flatMap(places);
    for (const [index, value] of changes) {
      const [holder, key] = all[index % all.length];
      holder[key] = value;
    }
    return JSON.parse(JSON.stringify(copy));
  }

  test.each(EXAMPLES)("$name: never throws, and gives only events that the server takes", async (example) => {
    const records = example.records("s");
    const format = formatOf(records);
    const harness = CONNECTABLE.find(({ label }) => label === example.label);
    const adapter = harness && (await loadAdapter(harness));
    const property = fc.property(fc.array(fc.tuple(fc.nat(), odd), { maxLength: 6 }), (changes) => {
      const damaged = damage(records, changes);
      const events = readAs(format, damaged);
      if (adapter) expect(() => damaged.flatMap(adapter.parseRecord)).not.toThrow();
      if (example.passedOn) return;
      for (const event of JSON.parse(JSON.stringify(events)))
        expect(readEvent(event, Date.now(), 0).error).toBeUndefined();
    });
    fc.assert(property, { seed: 6, numRuns: 300 });
  });

  test("no reader throws on another format's records", () => {
    const records = EXAMPLES.flatMap((example) => example.records("s"));
    for (const format of FORMATS) expect(() => readAs(format, records)).not.toThrow();
  });
});
