import type { Channel } from "../channel";

/** Slack writes links and mentions in angle brackets. */
const escaped = (text: string) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");

/** Plain text is never searched for names, addresses or markup. */
const plain = (text: string) => ({ type: "section", text: { type: "plain_text", text: escaped(text), emoji: false } });

export const slack: Channel<"slack"> = {
  label: "Slack",
  capacity: 200,
  write({ url }, { title, body, url: link }) {
    const open = {
      type: "section",
      text: { type: "mrkdwn", text: `<${escaped(link)}|Open in Loopwatch>`, verbatim: true },
    };
    return {
      url,
      headers: {},
      body: JSON.stringify({
        text: escaped(title),
        mrkdwn: false,
        unfurl_links: false,
        unfurl_media: false,
        blocks: [plain(title), plain(body), open],
      }),
    };
  },
  // A proxy's 404 is not Slack's word that the hook was revoked.
  isGone: ({ status, body }) =>
    status === 410 || (status === 404 && /^(no_service|no_team|channel_not_found)/.test(body)),
};
