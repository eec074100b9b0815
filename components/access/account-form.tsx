"use client";

import { type FormEvent, useState } from "react";
import { Button } from "@/components/ui/button";
import { callApi } from "@/components/ui/call-api";
import { Field } from "@/components/ui/field";
import { ErrorText } from "@/components/ui/notice";
import { useHydrated } from "@/components/ui/use-hydrated";
import { signIn } from "./session";

interface Props {
  submit: string;
  next: string;
  email?: string;
  /** A single-use link: the password is first set, then used. */
  choosing?: { link: string; minLength: number };
}

export function AccountForm({ submit, next, email: knownEmail, choosing }: Props) {
  const hydrated = useHydrated();
  const [busy, setBusy] = useState(false);
  const [linkUsed, setLinkUsed] = useState(false);
  const [error, setError] = useState<string | null>(null);

  async function enter(email: string, password: string): Promise<string | null> {
    if (choosing && !linkUsed) {
      const saved = await callApi("POST", "/api/v1/account", { link: choosing.link, email, password });
      if (!saved.ok) return saved.detail;
      setLinkUsed(true);
    }
    return signIn(email, password, next);
  }

  async function onSubmit(event: FormEvent<HTMLFormElement>) {
    event.preventDefault();
    const form = new FormData(event.currentTarget);
    setBusy(true);
    setError(null);
    const failure = await enter(String(form.get("email")), String(form.get("password")));
    setError(failure);
    setBusy(failure === null);
  }

  // POST, so that a form sent before the scripts run cannot put the password into an address.
  return (
    <form method="post" onSubmit={onSubmit} className="space-y-4">
      <Field
        label="Email"
        name="email"
        inputMode="email"
        autoComplete="username"
        autoCapitalize="off"
        spellCheck={false}
        defaultValue={knownEmail}
        required
      />
      <Field
        label="Password"
        name="password"
        type="password"
        autoComplete={choosing ? "new-password" : "current-password"}
        minLength={choosing?.minLength}
        hint={choosing && `${choosing.minLength} characters or more.`}
        required
      />
      <ErrorText>{error}</ErrorText>
      <Button type="submit" variant="primary" className="w-full" busy={busy || !hydrated}>
        {submit}
      </Button>
      <noscript>Loopwatch needs JavaScript.</noscript>
    </form>
  );
}
