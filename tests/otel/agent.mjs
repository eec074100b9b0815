// An AI SDK agent with an offline model, traced by the real exporters. They are set up by OTEL_* variables alone.
import { context, trace } from "@opentelemetry/api";
import { OTLPMetricExporter } from "@opentelemetry/exporter-metrics-otlp-proto";
import { LoggerProvider, SimpleLogRecordProcessor } from "@opentelemetry/sdk-logs";
import { MeterProvider, PeriodicExportingMetricReader } from "@opentelemetry/sdk-metrics";
import { NodeTracerProvider, SimpleSpanProcessor } from "@opentelemetry/sdk-trace-node";
import { generateText, stepCountIs, tool } from "ai";
import { MockLanguageModelV3 } from "ai/test";
import { z } from "zod";

const [flavour, conversation] = process.argv.slice(2);
const { OTLPTraceExporter } = await import(`@opentelemetry/exporter-trace-otlp-${flavour}`);
const { OTLPLogExporter } = await import(`@opentelemetry/exporter-logs-otlp-${flavour}`);

const results = [];
function watched(signal, exporter) {
  const send = exporter.export.bind(exporter);
  exporter.export = (items, done) =>
    send(items, (result) => {
      results.push(`${signal} ${result.error?.message ?? "ok"}`);
      done(result);
    });
  return exporter;
}

// A request for each span, so children are on their way before their parent has ended.
const traces = new NodeTracerProvider({
  spanProcessors: [new SimpleSpanProcessor(watched("traces", new OTLPTraceExporter()))],
});
traces.register();
const logs = new LoggerProvider({
  processors: [new SimpleLogRecordProcessor({ exporter: watched("logs", new OTLPLogExporter()) })],
});
const metrics = new MeterProvider({
  readers: [new PeriodicExportingMetricReader({ exporter: watched("metrics", new OTLPMetricExporter()) })],
});

const usage = { inputTokens: { total: 100, noCache: 60, cacheRead: 40 }, outputTokens: { total: 10 } };
const reply = (unified, ...content) => ({ content, finishReason: { unified }, usage, warnings: [] });
const call = (id, city) => ({
  type: "tool-call",
  toolCallId: id,
  toolName: "weather",
  input: JSON.stringify({ city }),
});
const script = [
  reply("tool-calls", call("call-1", "Oslo"), call("call-2", "Atlantis")),
  reply("stop", { type: "text", text: "It is snowing in Oslo." }),
];

await trace.getTracer("app").startActiveSpan("turn", async (span) => {
  await generateText({
    model: new MockLanguageModelV3({ doGenerate: async () => script.shift() }),
    prompt: "How is the weather?",
    stopWhen: stepCountIs(2),
    tools: {
      weather: tool({
        inputSchema: z.object({ city: z.string() }),
        execute: async ({ city }) => {
          if (city === "Atlantis") throw new Error("No such city");
          return { sky: "snow" };
        },
      }),
    },
    experimental_telemetry: { isEnabled: true, functionId: "forecaster" },
  });
  logs.getLogger("judge").emit({
    context: context.active(),
    eventName: "gen_ai.evaluation.result",
    attributes: { "gen_ai.evaluation.name": "relevance", "gen_ai.evaluation.score.label": "pass" },
  });
  span.setAttribute("gen_ai.conversation.id", conversation).end();
});
metrics.getMeter("app").createCounter("turns").add(1);

await Promise.all([traces.forceFlush(), logs.forceFlush()]);
await Promise.all([traces.shutdown(), logs.shutdown(), metrics.shutdown()]);
console.log(JSON.stringify([...new Set(results)].sort()));
