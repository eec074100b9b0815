const SENTENCES = {
  unverified: (provider) =>
    `${provider} did not confirm that your email address is verified. Verify it there, then try again.`,
  uninvited: (provider) =>
    `The email address of your ${provider} account has not been invited. Ask an owner for an invitation, or use another account.`,
  invitation_expired: () => "Your invitation has expired. Ask an owner for a new one.",
  other_account: (provider) =>
    `Your email address is linked to a different ${provider} account. If yours was replaced, ask an owner to unlink the old one under Settings → People.`,
  denied: (provider) => `The sign-in was cancelled, or ${provider} does not let your account use Loopwatch.`,
  interrupted: () => "That sign-in took too long, or began in another tab or browser. Try again.",
  provider_down: (provider) => `${provider} is not answering. Try again in a moment.`,
  misconfigured: (provider) =>
    `Signing in with ${provider} is not set up correctly. Whoever runs this server will find the cause in its log.`,
  unavailable: () => "The database is not answering. Try again in a moment.",
} satisfies Record<string, (provider: string) => string>;

/** Why single sign-on did not let someone in. Only this code travels in the address, so a link cannot put words on the page. */
export type Refusal = keyof typeof SENTENCES;

export const asRefusal = (code: string | null | undefined): Refusal | null =>
  code && Object.hasOwn(SENTENCES, code) ? (code as Refusal) : null;

export const refusalSentence = (refusal: Refusal, provider: string) => SENTENCES[refusal](provider);

/** Whether a different account at the provider might be let in. */
export const isAboutAccount = (refusal: Refusal) =>
  ["unverified", "uninvited", "invitation_expired", "other_account", "denied"].includes(refusal);
