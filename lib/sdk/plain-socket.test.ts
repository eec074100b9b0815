import { once } from "node:events";
import { createServer } from "node:http";
import { expect, onTestFinished, test } from "vitest";
import { send } from "./transport";

async function serve(answer) {
  const seen = [];
  const server = createServer(async (request, response) => {
    const chunks = [];
    for await (const chunk of request) chunks.push(chunk);
    seen.push({ version: request.httpVersion, url: request.url, body: Buffer.concat(chunks).toString() });
    answer(response, request);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  const post = ({ token = "secret", signal = undefined } = {}) =>
    send(
      { url: `http://127.0.0.1:${server.address().port}/under`, token },
      { method: "POST", path: "/events", body: '["grüße"]', expect: "rejected", plainSocket: true, signal },
    );
  return { seen, post };
}

test("a body goes whole, and a long reply in several writes is read whole", async () => {
  const text = "é".repeat(200_000);
  const { seen, post } = await serve((response, { headers }) => {
    response.write(`{"rejected":[],"by":"${headers.authorization}",`);
    setImmediate(() => response.end(`"text":"${text}"}`));
  });
  expect(await post()).toEqual({ kind: "ok", body: { rejected: [], by: "Bearer secret", text } });
  expect(seen).toEqual([{ version: "1.0", url: "/under/events", body: '["grüße"]' }]);
});

test("a refusal keeps its cause, and is not sent again", async () => {
  const { seen, post } = await serve((response) => response.writeHead(401).end('{"code":"no","detail":"Revoked."}'));
  expect(await post()).toMatchObject({ kind: "refused", status: 401, detail: "Revoked." });
  expect(seen).toHaveLength(1);
});

test.each(["Upgrade Required", '{"error":"HTTP/1.1 only"}'])("a proxy that says %s is asked again", async (refusal) => {
  const { post } = await serve((response, { httpVersion }) =>
    httpVersion === "1.0" ? response.writeHead(426).end(refusal) : response.end('{"rejected":[]}'),
  );
  expect(await post()).toEqual({ kind: "ok", body: { rejected: [] } });
});

test("half a reply confirms nothing", async () => {
  const { post } = await serve((response) => response.write('{"rejected":[]', () => response.socket.end()));
  expect(await post()).toMatchObject({ kind: "unreachable" });
});

test("the signal ends the wait for a server that hangs", async () => {
  const limit = new AbortController();
  const { post } = await serve(() => limit.abort());
  expect(await post({ signal: limit.signal })).toEqual({ kind: "unreachable", reason: "no reply in time", slow: true });
});

test("a token with a line break is never sent", async () => {
  const { seen, post } = await serve((response) => response.end('{"rejected":[]}'));
  expect(await post({ token: "a\r\nx-other: b" })).toMatchObject({ kind: "unreachable" });
  expect(seen).toEqual([]);
});
