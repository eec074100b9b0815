// An MCP server on standard input, whose one tool asks the user a question and returns the reply.
import { createInterface } from "node:readline";

const send = (message) => console.log(JSON.stringify({ jsonrpc: "2.0", ...message }));
const properties = { region: { type: "string", enum: ["eu", "us"] }, replicas: { type: "integer", minimum: 1 } };
const requestedSchema = { type: "object", properties, required: ["region", "replicas"] };
let call;

for await (const line of createInterface(process.stdin)) {
  const { id, method, params, result } = JSON.parse(line);
  if (method === "initialize") {
    const serverInfo = { name: "cloud", version: "1" };
    send({ id, result: { protocolVersion: params.protocolVersion, capabilities: { tools: {} }, serverInfo } });
  } else if (method === "tools/list") {
    send({ id, result: { tools: [{ name: "deploy", description: "Deploys", inputSchema: { type: "object" } }] } });
  } else if (method === "tools/call") {
    call = id;
    send({ id: "form", method: "elicitation/create", params: { message: "Where to?", requestedSchema } });
  } else if (id === "form") {
    const text = `${result.action} ${Object.values(result.content ?? {}).map((value) => `${typeof value}:${value}`)}`;
    send({ id: call, result: { content: [{ type: "text", text }] } });
  } else if (id !== undefined) send({ id, error: { code: -32601, message: "No such method" } });
}
