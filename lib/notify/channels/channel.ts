import type { Address, ChannelName } from "@/lib/protocol/notify";
import type { Message } from "../compose";
import type { Post, Reply } from "./post";

export type AddressOf<Name extends ChannelName> = Extract<Address, { channel: Name }>;

/** A way to reach people. Queueing, retries and the log are the same for all. */
export interface Channel<Name extends ChannelName> {
  label: string;
  /** The most pieces of news in one message. */
  capacity: number;
  write(address: AddressOf<Name>, message: Message): Post | Promise<Post>;
  /** Whether this reply says that the address will never work again. */
  isGone(reply: Reply): boolean;
}
