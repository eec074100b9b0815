import fc from "fast-check";
import { expect, test } from "vitest";
import { LIMITS } from "@/lib/protocol/limits";
import { allOperations } from "@/lib/protocol/operations/all";
import { signIn, uniqueKey } from "../support/api";
import { serverForFile } from "../support/in-process/server";
import { AGENT_TOKEN } from "../support/server";

const { api, url } = await serverForFile();
const { cookie } = await signIn(url);
const operations = Object.values(allOperations);

test("names of a request are taken at their limit and refused past it", async () => {
  for (const field of ["run", "key", "call", "commit"]) {
    const ask = async (length: number) => {
      const request = { run: uniqueKey(), kind: "approval", title: "Push?", [field]: "界".repeat(length) };
      return (await api.agent.post("requests", request)).status;
    };
    expect([field, await ask(LIMITS.nameChars), await ask(LIMITS.nameChars + 1)]).toEqual([field, 201, 422]);
  }
});

test("no value of any field or parameter makes a route fail", async () => {
  const edges = [-1, 0.5, 2 ** 31, 2 ** 53, 1e308, "", "\0", "\ud800", "%", "x".repeat(300), "9999-99-99", true, null];
  const value = fc.oneof(fc.constantFrom(...edges), fc.jsonValue({ maxDepth: 1 }));
  for (const operation of operations.filter(({ method, query }) => method === "GET" && query)) {
    const path = operation.path.replace(/\{\w+\}/g, crypto.randomUUID());
    const names = Object.keys(operation.query?.shape ?? {}).filter((name) => name !== "wait");
    const query = fc.dictionary(fc.constantFrom("run", ...names), fc.constantFrom(...edges).map(String), {
      maxKeys: 2,
    });
    for (const given of fc.sample(query, { seed: 8, numRuns: 12 })) {
      const headers = operation.access.includes("agent") ? { authorization: `Bearer ${AGENT_TOKEN}` } : { cookie };
      const reply = await fetch(`${url}${path}?${new URLSearchParams(given)}`, { headers });
      // The stream of changes has no end.
      await (operation.path === "/api/v1/stream" ? reply.body?.cancel() : reply.arrayBuffer());
      const { status } = reply;
      expect(status, `${path} ${JSON.stringify(given)}`).toBeLessThan(500);
    }
  }
  const fields = fc.constantFrom("key", "title", "context", "action", "questions", "expiresInSeconds", "evidence");
  for (const given of fc.sample(fc.dictionary(fields, value, { maxKeys: 2 }), { seed: 8, numRuns: 100 })) {
    const { status } = await api.agent.post("requests", { run: "fuzz", kind: "approval", title: "a", ...given });
    expect(status, JSON.stringify(given)).toBeLessThan(500);
  }
});
