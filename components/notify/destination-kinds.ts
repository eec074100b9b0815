export const KINDS = {
  ntfy: {
    label: "ntfy",
    example: "https://ntfy.sh/a-long-random-topic",
    hint: "Subscribe to the same topic in the ntfy app. On an open server, whoever guesses the topic can read it.",
  },
  slack: {
    label: "Slack",
    example: "https://hooks.slack.com/services/…",
    hint: "The address of one of your Slack app's incoming webhooks.",
  },
  webhook: {
    label: "Webhook",
    example: "https://example.com/hooks/loopwatch",
    hint: "It gets signed JSON. You are shown the signing secret next.",
  },
};
export type Kind = keyof typeof KINDS;

export const newSecret = () => `whsec_${btoa(String.fromCharCode(...crypto.getRandomValues(new Uint8Array(32))))}`;

export const SECRET_USE = "The receiver checks each message with this secret, as Standard Webhooks describes.";
