import type { Address, ChannelName } from "@/lib/protocol/notify";
import type { Context } from "@/lib/server/context/context";
import type { Post, Reply } from "./post";

export type AddressOf<Name extends ChannelName> = Extract<Address, { channel: Name }>;

/** What every channel is given to send. */
export interface Message {
  id: string;
  type: string;
  at: Date;
  title: string;
  body: string;
  url: string;
  /** A later message with this tag replaces the earlier one on a device. */
  tag: string;
  urgent: boolean;
  /** How long it is worth keeping for a device that is off. */
  keepSeconds: number;
  /** Pending requests, for the app's badge. */
  waiting: number;
  /** The people to whom its requests are put by name. Without content, they have no names. */
  asked: { name?: string; slackMemberId?: string | null }[];
  /** One of its requests has gone unanswered, so somebody must be made to look. */
  escalated: boolean;
  items: { type: string; title: string; url: string; project?: string; runId: string | null; requestId?: string }[];
}

/** A way to reach people. Queueing, retries and the log are the same for all. */
export interface Channel<Name extends ChannelName> {
  label: string;
  /** The most notices in one message. */
  capacity: number;
  write(ctx: Context, address: AddressOf<Name>, message: Message): Post | Promise<Post>;
  /** Whether this reply says that the address will never work again. */
  isGone(reply: Reply): boolean;
  /** The service's own words for a failure. A webhook has none: its receiver may answer with anything. */
  reasonIn?(reply: Reply): string | undefined;
}
