import { STATUS_CODES } from "node:http";
import type { Address, ChannelName } from "@/lib/protocol/notify";
import type { Message } from "../compose";
import type { AddressOf, Channel } from "./channel";
import { ntfy } from "./ntfy";
import { post, type Reply, TIMEOUT_MS } from "./post";
import { push } from "./push";
import { slack } from "./slack";
import { webhook } from "./webhook";

export const CHANNELS: { [Name in ChannelName]: Channel<Name> } = { push, ntfy, slack, webhook };

export type Outcome =
  { kind: "sent" } | { kind: "failed"; problem: string; retryAfterMs: number } | { kind: "gone"; problem: string };

const MAX_RETRY_AFTER_MS = 3_600_000;

const NETWORK_FAULTS: Record<string, string> = {
  ABORT_ERR: `did not answer within ${TIMEOUT_MS / 1000} s`,
  ECONNREFUSED: "refused the connection",
  ECONNRESET: "dropped the connection",
  ENOTFOUND: "is not a known host name",
  EAI_AGAIN: "could not be looked up",
  NOT_PUBLIC: "is not a public address, so nothing was sent",
};

function retryAfterMs({ retryAfter = "" }: Reply): number {
  const ms = /^\d+$/.test(retryAfter) ? Number(retryAfter) * 1000 : Date.parse(retryAfter) - Date.now();
  return ms > 0 ? Math.min(ms, MAX_RETRY_AFTER_MS) : 0;
}

function cureFor(status: number): string {
  if (status >= 300 && status < 400) return " Redirects are not followed: give the final address.";
  if (status === 401 || status === 403) return " Check its token or secret.";
  return status === 404 ? " Check its address." : "";
}

const writeFor = <Name extends ChannelName>(name: Name, address: AddressOf<Name>, message: Message) =>
  CHANNELS[name].write(address, message);

/** One attempt. A problem names the host alone: the rest of an address is a secret. */
export async function send(address: Address, message: Message): Promise<Outcome> {
  const { host } = new URL(address.url);
  try {
    const reply = await post(await writeFor(address.channel, address, message));
    if (reply.status >= 200 && reply.status < 300) return { kind: "sent" };
    const answered = `${host} answered ${`${reply.status} ${STATUS_CODES[reply.status] ?? ""}`.trim()}.`;
    if (CHANNELS[address.channel].isGone(reply))
      return { kind: "gone", problem: `${answered} It no longer takes these messages.` };
    return { kind: "failed", problem: answered + cureFor(reply.status), retryAfterMs: retryAfterMs(reply) };
  } catch (error) {
    const { code, name } = error as NodeJS.ErrnoException;
    const fault = NETWORK_FAULTS[code ?? ""] ?? `could not be reached (${code ?? name})`;
    return { kind: "failed", problem: `${host} ${fault}.`, retryAfterMs: 0 };
  }
}
