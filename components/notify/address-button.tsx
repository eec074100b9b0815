"use client";

import { useState } from "react";
import { DialogButton } from "@/components/ui/dialog-button";
import { Field } from "@/components/ui/field";
import { Form } from "@/components/ui/form";
import { ShownOnce } from "@/components/ui/shown-once";
import { Switch } from "@/components/ui/switch";
import { useWrite } from "@/components/ui/use-write";
import type { DestinationChange } from "@/lib/protocol/notify";
import { KINDS, type Kind, newSecret, SECRET_USE } from "./destination-kinds";

interface Props {
  id: string;
  name: string;
  channel: Kind;
  host: string;
}

const LABELS: Record<Kind, string> = { ntfy: "Address or token", slack: "Address", webhook: "Address or secret" };

/** The stored address, token and secret are never shown again, so an empty field keeps what is there. */
function AddressForm({ id, channel, host, close }: Props & { close: () => void }) {
  const state = useWrite();
  const [secret] = useState(newSecret);
  const [secretSaved, setSecretSaved] = useState(false);
  async function save(field: (name: string) => string) {
    const body: DestinationChange = {
      url: field("url").trim() || undefined,
      token: field("token").trim() || (field("removeToken") ? null : undefined),
      secret: field("renewSecret") ? secret : undefined,
    };
    if (!(await state.write("PATCH", `/api/v1/destinations/${id}`, body)).ok) return;
    if (body.secret) setSecretSaved(true);
    else close();
  }
  if (secretSaved) {
    return (
      <ShownOnce secret={secret} onDone={close}>
        {SECRET_USE}
      </ShownOnce>
    );
  }
  return (
    <Form submit="Save" state={state} onSubmit={save}>
      <Field
        label="New address"
        name="url"
        type="url"
        autoComplete="off"
        placeholder={KINDS[channel].example}
        hint={`Leave it empty to keep the one at ${host}.`}
      />
      {channel === "ntfy" && (
        <>
          <Field
            label="New access token"
            name="token"
            autoComplete="off"
            autoCapitalize="none"
            hint="Leave it empty to keep the token. It is not kept for an address on another server."
          />
          <Switch name="removeToken" label="Remove the old token" />
        </>
      )}
      {channel === "webhook" && (
        <Switch name="renewSecret" label="Make a new signing secret" hint="The old one stops at once" />
      )}
      <p className="text-muted text-sm">What still waits is then sent again.</p>
    </Form>
  );
}

export function AddressButton(props: Props) {
  return (
    <DialogButton label={LABELS[props.channel]} title={`How to reach ${props.name}`}>
      {(close) => <AddressForm {...props} close={close} />}
    </DialogButton>
  );
}
