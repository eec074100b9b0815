import { z } from "zod";
import { name, timestamp, timeZone } from "./fields";

export type NoticeKind = "request" | "escalation" | "reminder" | "stuck" | "review" | "finished" | "schedule";

const clockTime = z.string().regex(/^([01]\d|2[0-3]):[0-5]\d$/, "must be a time of day such as 22:30");

const hours = z.object({ from: clockTime, to: clockTime, timeZone });

export const preferences = z.object({
  /** Requests, with their reminders and reached limits. */
  requests: z.boolean(),
  /** `stuck` findings and missed schedules. */
  stuck: z.boolean(),
  /** Work that is ready for review. Absent counts as on. */
  review: z.boolean().optional(),
  finished: z.boolean(),
  /** Say only that something needs a look. */
  hideContent: z.boolean(),
  /** Null: every project. */
  project: name.nullable(),
  quietHours: hours
    .refine(({ from, to }) => from !== to, { path: ["to"], error: "must be a different time from the start" })
    .nullable(),
});
export type Preferences = z.infer<typeof preferences>;

export const DEFAULT_PREFERENCES: Preferences = {
  requests: true,
  stuck: true,
  review: true,
  finished: false,
  hideContent: false,
  project: null,
  quietHours: null,
};

const webAddress = z.url({ protocol: /^https?$/, error: "must be an http or https address", abort: true }).max(2000);

const ntfyAddress = z.object({
  channel: z.literal("ntfy"),
  url: webAddress.refine(
    (url) => /\/[\w-]{1,64}$/.test(new URL(url).pathname),
    "must end in a topic of up to 64 letters, digits, - or _",
  ),
  token: z
    .string()
    .regex(/^[!-~]{1,500}$/, "must be an access token, without spaces")
    .optional(),
});
const slackAddress = z.object({ channel: z.literal("slack"), url: webAddress });
const webhookAddress = z.object({
  channel: z.literal("webhook"),
  url: webAddress,
  secret: z.string().regex(/^whsec_[A-Za-z0-9+/]{32,86}={0,2}$/, "must be whsec_ and then 24 to 64 bytes in base64"),
});

const label = name.regex(/\S/, "must not be blank");
const settings = { name: label.optional(), preferences: preferences.partial().optional() };

export const destinationInput = z.discriminatedUnion("channel", [
  ntfyAddress.extend(settings),
  slackAddress.extend(settings),
  webhookAddress.extend(settings),
]);
export type DestinationInput = z.infer<typeof destinationInput>;

export const destinationAddress = z.discriminatedUnion("channel", [ntfyAddress, slackAddress, webhookAddress]);

/** What is absent stays as it is, inside `quietHours` too. */
export const pushChange = z.object({
  name: label.optional(),
  preferences: preferences.extend({ quietHours: hours.partial().nullable() }).partial().optional(),
});

export const destinationChange = pushChange.extend({
  url: webAddress.optional(),
  /** For ntfy. Null removes it, and so does a `url` on another server. */
  token: ntfyAddress.shape.token.nullable(),
  /** For a webhook. */
  secret: webhookAddress.shape.secret.optional(),
});
export type DestinationChange = z.infer<typeof destinationChange>;

/** What a browser's `PushSubscription` gives as JSON, and where the device is now. */
export const subscriptionInput = z.object({
  endpoint: webAddress,
  keys: z.object({
    p256dh: z.string().regex(/^[\w-]{87}=?$/, "must be 65 bytes in base64url"),
    auth: z.string().regex(/^[\w-]{22}={0,2}$/, "must be 16 bytes in base64url"),
  }),
  name: label.optional(),
  timeZone: timeZone.optional(),
});
export type SubscriptionInput = z.infer<typeof subscriptionInput>;

export type Address =
  | z.infer<typeof ntfyAddress | typeof slackAddress | typeof webhookAddress>
  | { channel: "push"; url: string; keys: SubscriptionInput["keys"] };
export type ChannelName = Address["channel"];

export const destination = z.object({
  id: z.string(),
  name: z.string(),
  channel: z.enum(["push", "ntfy", "slack", "webhook"]),
  /** The rest of its address is a secret. */
  host: z.string(),
  preferences,
  /** `dead`: the other end said that it is gone, and nothing more is sent. */
  status: z.enum(["untried", "working", "failing", "dead"]),
  problem: z.string().nullable(),
  /** It is limited to a project that was deleted, so it gets nothing. It then counts as `failing`. */
  projectGone: z.boolean(),
  lastSentAt: timestamp.nullable(),
  createdAt: timestamp,
});
export type Destination = z.infer<typeof destination>;

export const pushStanding = z.object({
  /** The server's VAPID key, to subscribe with. */
  publicKey: z.string(),
  /** This browser's subscription. */
  device: destination.nullable(),
});
export type PushStanding = z.infer<typeof pushStanding>;

export const delivery = z.object({
  id: z.string(),
  destinationId: z.string(),
  destination: z.string(),
  title: z.string(),
  /** `sent`: the other end accepted it, which is no proof that anyone saw it. */
  status: z.enum(["queued", "sent", "skipped", "failed"]),
  /** Why it waits, was skipped or failed. */
  detail: z.string().nullable(),
  /** The same for all that went out as one message. A webhook's `webhook-id`. */
  messageId: z.string().nullable(),
  attempts: z.int(),
  createdAt: timestamp,
  closedAt: timestamp.nullable(),
});
export type Delivery = z.infer<typeof delivery>;

export const slackMember = z.object({
  memberId: z
    .string()
    .trim()
    .toUpperCase()
    .regex(/^[UW][A-Z0-9]{2,20}$/, "must be a Slack member ID such as U012AB3CDE, not a name")
    .nullable(),
});

export const muting = z.object({
  muted: z.boolean(),
  /** A run above it is muted, which silences this one too. */
  byParent: z.boolean(),
});
export type Muting = z.infer<typeof muting>;
