import type { Channel, Message } from "./channel";
import { lineIn } from "./reason";

/** Slack's words for a hook that was revoked or switched off, or whose channel or workspace is gone. */
const DEAD_HOOK =
  /^(no_service|no_service_id|no_active_hooks|invalid_token|no_team|team_disabled|channel_not_found|channel_is_archived)\b/;

/** Slack writes links and mentions in angle brackets. */
const escaped = (text: string) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");

/** Plain text is never searched for names, addresses or markup. */
const plain = (text: string) => ({ type: "section", text: { type: "plain_text", text: escaped(text), emoji: false } });

const MAX = { mentions: 50, names: 10 };

/** Only a member id that its own person gave, or `here`, is ever written as markup. */
function mentionsOf({ asked, escalated }: Message): string {
  const ids = asked.flatMap(({ slackMemberId }) => slackMemberId ?? []).slice(0, MAX.mentions);
  if (ids.length > 0) return ids.map((id) => `<@${escaped(id)}>`).join(" ");
  return escalated ? "<!here>" : "";
}

/** Those whom an escalation cannot mention. */
function namesOf({ asked, escalated }: Message): string {
  const names = asked.flatMap(({ name, slackMemberId }) => (escalated && name && !slackMemberId ? name : []));
  const more = names.length > MAX.names ? ` and ${names.length - MAX.names} more` : "";
  return names.length > 0 ? `Asked: ${names.slice(0, MAX.names).join(", ")}${more}` : "";
}

const markup = (text: string) => ({ type: "section", text: { type: "mrkdwn", text, verbatim: true } });

export const slack: Channel<"slack"> = {
  label: "Slack",
  capacity: 200,
  write(_ctx, { url }, message) {
    const { title, body, url: link } = message;
    const [mentions, names] = [mentionsOf(message), namesOf(message)];
    const asked = [mentions && markup(mentions), names && plain(names)].filter(Boolean);
    return {
      url,
      headers: {},
      body: JSON.stringify({
        text: [mentions, escaped(title)].filter(Boolean).join(" "),
        mrkdwn: false,
        unfurl_links: false,
        unfurl_media: false,
        blocks: [plain(title), plain(body), ...asked, markup(`<${escaped(link)}|Open in Loopwatch>`)],
      }),
    };
  },
  // A proxy's 404 is not Slack's word that the hook was revoked.
  isGone: ({ status, body }) => status === 410 || (status < 500 && DEAD_HOOK.test(body)),
  reasonIn: lineIn,
};
