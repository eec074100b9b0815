import { codeOf, LoopwatchError, messageOf } from "@/lib/sdk/errors";
import { sendToServer } from "@/lib/server/phone/mailbox";
import type { PhoneReplies, PhoneRequest } from "@/lib/server/phone/messages";

const ANSWER_MS = 10_000;

export async function askServer<R extends PhoneRequest>(data: string, request: R): Promise<PhoneReplies[R["kind"]]> {
  const text = await sendToServer(data, JSON.stringify(request), ANSWER_MS).catch((error: unknown) => {
    throw new LoopwatchError(
      "usage",
      `Cannot write to the data folder ${data} (${codeOf(error) ?? messageOf(error)}). Run this as the server's user, with its --data.`,
    );
  });
  if (text === null) {
    throw new LoopwatchError(
      "no_server",
      `No server that uses ${data} answered. Start it, or restart it if you have upgraded, and run this on its machine with the same --data.`,
    );
  }
  const reply = JSON.parse(text);
  if (reply.error) throw new LoopwatchError("refused", `The server could not do that. ${reply.error}`);
  return reply;
}
