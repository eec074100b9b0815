import { once } from "node:events";
import http from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { dialectOf, type Reply, TOKENS } from "./dialects";
import type { Refusal } from "./usage-limits";

type Outcome = Reply | Refusal;
/** A function runs while the agent waits for the model, which is how a test acts at an exact point of a turn. */
export type Step = Outcome | ((request: string) => Promise<Outcome>);

/** A model that follows a script, and says "Done." once that runs out. */
export async function startModel() {
  const script: Step[] = [];
  const requests: string[] = [];
  let served = 0;
  let count = 0;
  let asideText = "A title";

  async function next(body: string): Promise<Outcome> {
    requests.push(body);
    const [step = { text: "Done." }] = script;
    // A failure stays, since every CLI retries.
    if (!("status" in step)) script.shift();
    const outcome = typeof step === "function" ? await step(body) : step;
    if (!("status" in outcome)) served += 1;
    return outcome;
  }

  const server = http.createServer(async (request, response) => {
    const body = await text(request).catch(() => "");
    const dialect = dialectOf(request.url?.split("?")[0] ?? "");
    if (!dialect || !body) return void response.writeHead(404).end();
    const { tools, model, text: format } = JSON.parse(body);
    // A call for a title or a summary, which is no step of the conversation.
    const aside = !tools?.length || format?.format;
    const outcome = aside ? { text: asideText } : await next(body);
    if ("status" in outcome) {
      const error = { type: "invalid_request_error", code: outcome.status, message: "The scripted model refuses." };
      response.writeHead(outcome.status, { "content-type": "application/json", ...outcome.headers });
      return void response.end(JSON.stringify(outcome.body ?? { type: "error", error }));
    }
    response.writeHead(200, { "content-type": "text/event-stream" }).end(dialect(outcome, ++count, model));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");

  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    script,
    /** Ends the refusal that the script has reached, as a limit's reset does. */
    lift: () => void script.shift(),
    requests,
    /** What it says outside the conversation, where Codex also asks its reviewer. */
    reviewWith(text: string) {
      asideText = text;
    },
    heard: (words: string) => requests.some((request) => request.includes(words)),
    /** The tokens of every reply in the conversation, `but` so many. */
    usage: (but = 0) => ({
      inputTokens: (served - but) * (TOKENS.fresh + TOKENS.cached),
      outputTokens: (served - but) * TOKENS.output,
      cacheReadTokens: (served - but) * TOKENS.cached,
    }),
    close() {
      server.closeAllConnections();
      server.close();
    },
  };
}
