"use client";

import { useState } from "react";
import { DialogButton } from "@/components/people/dialog-button";
import { Form } from "@/components/people/form";
import { ShownOnce } from "@/components/tokens/shown-once";
import { Field, Select } from "@/components/ui/field";
import { Switch } from "@/components/ui/switch";
import { useWrite } from "@/components/ui/use-write";

const KINDS = {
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
type Kind = keyof typeof KINDS;

const newSecret = () => `whsec_${btoa(String.fromCharCode(...crypto.getRandomValues(new Uint8Array(32))))}`;

function DestinationForm({ close }: { close: () => void }) {
  const state = useWrite();
  const [channel, setChannel] = useState<Kind>("ntfy");
  const [shownSecret, showSecret] = useState<string | null>(null);
  async function add(field: (name: string) => string) {
    const secret = channel === "webhook" ? newSecret() : undefined;
    const given = (name: string) => field(name).trim() || undefined;
    const preferences = { hideContent: field("hideContent") !== "" };
    const body = { channel, url: given("url"), name: given("name"), token: given("token"), secret, preferences };
    if (!(await state.write("POST", "/api/v1/destinations", body)).ok) return;
    if (secret) showSecret(secret);
    else close();
  }
  if (shownSecret) {
    return (
      <ShownOnce secret={shownSecret} onDone={close}>
        The receiver checks each message with this secret, as Standard Webhooks describes.
      </ShownOnce>
    );
  }
  const { example, hint } = KINDS[channel];
  return (
    <Form submit="Add it" state={state} onSubmit={add}>
      <Select label="Kind" value={channel} onChange={(event) => setChannel(event.target.value as Kind)}>
        {Object.entries(KINDS).map(([kind, { label }]) => (
          <option key={kind} value={kind}>
            {label}
          </option>
        ))}
      </Select>
      <Field label="Address" name="url" type="url" required autoComplete="off" placeholder={example} hint={hint} />
      {channel === "ntfy" && (
        <Field label="Access token (optional)" name="token" autoComplete="off" autoCapitalize="none" />
      )}
      <Field label="Name (optional)" name="name" maxLength={200} autoComplete="off" />
      <Switch name="hideContent" label="Keep content out" hint="Say only that something needs a look" />
    </Form>
  );
}

export function AddDestinationButton() {
  return (
    <DialogButton label="Add a destination" title="Add a destination">
      {(close) => <DestinationForm close={close} />}
    </DialogButton>
  );
}
