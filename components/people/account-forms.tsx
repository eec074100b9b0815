"use client";

import { useState } from "react";
import { Field } from "@/components/ui/field";
import { Notice } from "@/components/ui/notice";
import { useWrite } from "@/components/ui/use-write";
import { Form } from "../ui/form";
import { NewPasswordField } from "./new-password-field";

function Saved({ children }: { children: string }) {
  return (
    <div role="status">
      <Notice tone="good" title={children} />
    </div>
  );
}

export function NameForm({ name }: { name: string }) {
  const state = useWrite();
  const [saved, setSaved] = useState(false);
  async function save(field: (name: string) => string) {
    setSaved((await state.write("PATCH", "/api/v1/me", { name: field("name") })).ok);
  }
  return (
    <Form submit="Save the name" variant="secondary" state={state} onSubmit={save}>
      <Field
        label="Name"
        name="name"
        required
        maxLength={200}
        autoComplete="name"
        defaultValue={name}
        onChange={() => setSaved(false)}
        hint="Shown beside your decisions."
      />
      {saved && <Saved>Saved.</Saved>}
    </Form>
  );
}

export function PasswordForm({ email }: { email: string }) {
  const state = useWrite();
  const [saved, setSaved] = useState(false);
  async function save(field: (name: string) => string, form: HTMLFormElement) {
    const { ok } = await state.write("POST", "/api/v1/me/password", {
      current: field("current"),
      password: field("password"),
    });
    setSaved(ok);
    if (ok) form.reset();
  }
  return (
    <Form submit="Change the password" variant="secondary" state={state} onSubmit={save}>
      {/* Tells a password manager which account this is. */}
      <input hidden readOnly autoComplete="username" value={email} />
      <Field label="Current password" name="current" type="password" required autoComplete="current-password" />
      <NewPasswordField label="New password" />
      {saved && <Saved>Changed. Your other browsers are signed out.</Saved>}
    </Form>
  );
}
