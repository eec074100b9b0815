import { execFile } from "node:child_process";
import fs from "node:fs";
import { promisify } from "node:util";
import { afterAll, describe, expect, test } from "vitest";
import { installAgent } from "../otel/install";
import { uniqueKey } from "../support/api";
import { available } from "../support/programs";
import { AGENT_TOKEN } from "../support/server";
import { api } from "../support/shared";

const script = await installAgent();
const installed = available(script, "the OpenTelemetry exporters", "npm installs them when it can reach a registry.");

describe.runIf(installed)("the AI SDK, traced by the real exporters", () => {
  afterAll(() => fs.rmSync(script ?? ""));

  test.each([
    ["proto", "none"],
    ["proto", "gzip"],
    ["http", "gzip"],
  ])("over %s with compression %s, is one run with each token counted once", async (flavour, compression) => {
    const key = uniqueKey();
    const env = {
      OTEL_EXPORTER_OTLP_ENDPOINT: api.url,
      OTEL_EXPORTER_OTLP_HEADERS: `Authorization=Bearer%20${AGENT_TOKEN}`,
      OTEL_EXPORTER_OTLP_COMPRESSION: compression,
      OTEL_EXPORTER_OTLP_TIMEOUT: "60000",
      NODE_ENV: "test" as const,
    };
    const { stdout } = await promisify(execFile)(process.execPath, [script ?? "", flavour, key], { env });
    expect(JSON.parse(stdout)).toEqual(["logs ok", "metrics ok", "traces ok"]);
    expect(await api.run(key)).toMatchObject({
      outcome: null,
      toolCalls: 2,
      lastWords: "It is snowing in Oslo.",
      usage: { inputTokens: 200, outputTokens: 20, cacheReadTokens: 80 },
    });
    expect(await api.events(key)).toContainEqual(
      expect.objectContaining({ node: "forecaster", input: { city: "Atlantis" }, output: "No such city", ok: false }),
    );
    expect(await api.verdicts(key)).toMatchObject([{ ok: true }]);
  });
});
