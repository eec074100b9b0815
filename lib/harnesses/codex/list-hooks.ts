import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { codeOf, messageOf } from "@/lib/sdk/errors";
import { asObject, type JsonObject, objectsIn, parseObject } from "@/lib/values/json";

export type Listed = { kind: "listed"; hooks: JsonObject[] } | { kind: "failed"; why: string };

const TIMEOUT_MS = 30_000;

/** Asks Codex which hooks it loads in a folder, and whether it trusts each. Only it knows how it hashes them. */
export function listHooks(cwd: string, env = process.env): Promise<Listed> {
  const codex = spawn("codex", ["app-server"], { cwd, env, stdio: ["pipe", "pipe", "ignore"] });
  const send = (message: object) => codex.stdin.write(`${JSON.stringify(message)}\n`);
  return new Promise<Listed>((resolve) => {
    const fail = (why: string) => resolve({ kind: "failed", why });
    setTimeout(() => fail("it did not answer."), TIMEOUT_MS).unref();
    codex.on("error", (error) => fail(codeOf(error) === "ENOENT" ? "`codex` is not on the PATH." : messageOf(error)));
    codex.on("close", (code) => fail(`\`codex app-server\` exited with code ${code}.`));
    codex.stdin.on("error", () => {});
    createInterface(codex.stdout).on("line", (line) => {
      const { id, result, error } = parseObject(line) ?? {};
      if (error) fail(String(asObject(error).message));
      else if (id === 2)
        resolve({ kind: "listed", hooks: objectsIn(asObject(result).data).flatMap(({ hooks }) => objectsIn(hooks)) });
      else if (id === 1) {
        send({ method: "initialized" });
        send({ id: 2, method: "hooks/list", params: { cwds: [cwd] } });
      }
    });
    send({ id: 1, method: "initialize", params: { clientInfo: { name: "loopwatch", version: "1" } } });
  }).finally(() => {
    codex.stdin.end();
    codex.kill();
  });
}
