import type { Channel } from "./channel";
import { fieldIn } from "./reason";

const PRIORITY = { usual: 3, high: 4 };

export const ntfy: Channel<"ntfy"> = {
  label: "ntfy",
  capacity: 200,
  write(_ctx, { url, token }, { title, body, url: click, urgent }) {
    return {
      // JSON goes to the server's root. Posted to the topic, it would be shown as text. The query may hold `auth`.
      url: new URL(`.${new URL(url).search}`, url).href,
      headers: { ...(token && { authorization: `Bearer ${token}` }) },
      body: JSON.stringify({
        topic: new URL(url).pathname.split("/").at(-1),
        title,
        message: body,
        click,
        priority: urgent ? PRIORITY.high : PRIORITY.usual,
      }),
    };
  },
  isGone: ({ status }) => status === 410,
  reasonIn: (reply) => fieldIn(reply, "error"),
};
