import { COMMAND, type Example, TASK, time } from "../shared/transcripts/example";

const at = (second: number) => Date.parse(time(second));

function reply(id: string, second: number, input: number, parts: object[]) {
  const tokens = { input: input - 40, output: input / 10, reasoning: 0, cache: { read: 40, write: 0 } };
  return { info: { id, role: "assistant", modelID: "model-1", tokens, time: { created: at(second) } }, parts };
}

export function opencodeRecords(id: string) {
  const state = { status: "completed", input: COMMAND, output: "1 failed", metadata: { exit: 1 } };
  const messages = [
    { info: { id: "m0", role: "user", time: { created: at(0) } }, parts: [{ type: "text", text: TASK }] },
    reply("m1", 1, 100, [{ type: "tool", tool: "bash", callID: "t1", state }]),
    reply("m2", 4, 200, [{ type: "text", text: "It fails." }]),
  ];
  const info = { id: `ses_${id}`, title: `New session - ${time(0)}`, directory: "/home/dev/shop" };
  return [{ info: { ...info, time: { created: at(0) } }, messages }];
}

export const examples: Example[] = [{ records: opencodeRecords }];
