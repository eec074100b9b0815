import { STATUS_CODES } from "node:http";
import type { Address, ChannelName } from "@/lib/protocol/notify";
import type { Context } from "@/lib/server/context/context";
import type { AddressOf, Channel, Message } from "./channel";
import { ntfy } from "./ntfy";
import { post, type Reply, TIMEOUT_MS } from "./post";
import { push } from "./push";
import { withoutSecrets } from "./reason";
import { slack } from "./slack";
import { webhook } from "./webhook";

export const CHANNELS: { [Name in ChannelName]: Channel<Name> } = { push, ntfy, slack, webhook };

/** `refused`: this message would be refused again, though the next may not be. `gone`: so would every message. */
export type Outcome =
  | { kind: "sent" }
  | { kind: "failed"; problem: string; retryAfterMs: number }
  | { kind: "refused" | "gone"; problem: string };

/** Not 404, which a tunnel or a proxy answers while what is behind it restarts. */
const REFUSALS = [400, 401, 403, 413, 414, 415, 422];

export const MAX_RETRY_AFTER_MS = 3_600_000;

const NETWORK_FAULTS: Record<string, string> = {
  ABORT_ERR: `did not answer within ${TIMEOUT_MS / 1000} s`,
  ECONNREFUSED: "refused the connection",
  ECONNRESET: "dropped the connection",
  ENOTFOUND: "is not a known host name",
  EAI_AGAIN: "could not be looked up",
  NOT_PUBLIC: "is not a public address, so nothing was sent",
};

function retryAfterMs({ retryAfter = "" }: Reply, now: number): number {
  const ms = /^\d+$/.test(retryAfter) ? Number(retryAfter) * 1000 : Date.parse(retryAfter) - now;
  return ms > 0 ? Math.min(ms, MAX_RETRY_AFTER_MS) : 0;
}

function hintFor(channel: ChannelName, status: number): string {
  if (status >= 300 && status < 400) return " Redirects are not followed: give the final address.";
  // A person chooses neither the address nor the keys of a push service.
  if (channel === "push") return "";
  if (status === 401 || status === 403) return " Check its token or secret.";
  return status === 404 ? " Check its address." : "";
}

function failureOf(address: Address, reply: Reply, now: number): Outcome {
  const channel = CHANNELS[address.channel];
  const status = `${reply.status} ${STATUS_CODES[reply.status] ?? ""}`.trim();
  const reason = withoutSecrets(channel.reasonIn?.(reply) ?? "", address);
  const addsNothing = status.toLowerCase().includes(reason.toLowerCase());
  const answered = `${new URL(address.url).host} answered ${status}${addsNothing ? "" : `: “${reason}”`}.`;
  if (channel.isGone(reply)) return { kind: "gone", problem: `${answered} It no longer takes these messages.` };
  const problem = answered + hintFor(address.channel, reply.status);
  // With a Retry-After, the service says that its refusal will pass.
  if (REFUSALS.includes(reply.status) && !reply.retryAfter) return { kind: "refused", problem };
  return { kind: "failed", problem, retryAfterMs: retryAfterMs(reply, now) };
}

const writeFor = <Name extends ChannelName>(ctx: Context, name: Name, address: AddressOf<Name>, message: Message) =>
  CHANNELS[name].write(ctx, address, message);

/** One attempt. A problem names the host alone: the rest of an address is a secret. */
export async function send(ctx: Context, address: Address, message: Message): Promise<Outcome> {
  const { host } = new URL(address.url);
  try {
    const reply = await post(await writeFor(ctx, address.channel, address, message));
    return reply.status >= 200 && reply.status < 300 ? { kind: "sent" } : failureOf(address, reply, ctx.clock.now());
  } catch (error) {
    const { code, name } = error as NodeJS.ErrnoException;
    const fault = NETWORK_FAULTS[code ?? ""] ?? `could not be reached (${code ?? name})`;
    return { kind: "failed", problem: `${host} ${fault}.`, retryAfterMs: 0 };
  }
}
