"use client";

import { useState } from "react";
import { DialogButton } from "@/components/ui/dialog-button";
import { Field, Select } from "@/components/ui/field";
import { Form } from "@/components/ui/form";
import { ShownOnce } from "@/components/ui/shown-once";
import { Switch } from "@/components/ui/switch";
import { useWrite } from "@/components/ui/use-write";
import { KINDS, type Kind, newSecret, SECRET_USE } from "./destination-kinds";

function DestinationForm({ close }: { close: () => void }) {
  const state = useWrite();
  const [channel, setChannel] = useState<Kind>("ntfy");
  const [shownSecret, showSecret] = useState<string | null>(null);
  // Made once, so that a repeat after a lost reply is the same write.
  const [webhookSecret] = useState(newSecret);
  async function add(field: (name: string) => string) {
    const secret = channel === "webhook" ? webhookSecret : undefined;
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
        {SECRET_USE}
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
