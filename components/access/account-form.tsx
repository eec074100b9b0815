"use client";

import { useState } from "react";
import { callApi } from "@/components/ui/call-api";
import { Field } from "@/components/ui/field";
import { Form, type WriteState } from "@/components/ui/form";
import { useHydrated } from "@/components/ui/use-hydrated";
import { EmailField } from "./email-field";
import { signIn } from "./session";

interface Props {
  submit: string;
  next: string;
  email?: string;
  /** The token of a single-use set-up link. With it, the form sets the password before it signs in. */
  choosing?: { link: string; minLength: number };
}

export function AccountForm({ submit, next, email: knownEmail, choosing }: Props) {
  const hydrated = useHydrated();
  const [state, setState] = useState<WriteState>({ busy: false, error: null });
  const [linkUsed, setLinkUsed] = useState(false);

  async function enter(field: (name: string) => string) {
    const [email, password] = [field("email"), field("password")];
    setState({ busy: true, error: null });
    if (choosing && !linkUsed) {
      const saved = await callApi("POST", "/api/v1/account", { link: choosing.link, email, password });
      if (!saved.ok) return setState({ busy: false, error: saved.detail, fieldErrors: saved.fieldErrors });
      setLinkUsed(true);
    }
    const error = await signIn(email, password, next);
    setState({ busy: error === null, error });
  }

  return (
    <Form submit={submit} state={{ ...state, busy: state.busy || !hydrated }} onSubmit={enter}>
      <EmailField autoComplete="username" defaultValue={knownEmail} />
      <Field
        label="Password"
        name="password"
        type="password"
        autoComplete={choosing ? "new-password" : "current-password"}
        minLength={choosing?.minLength}
        hint={choosing && `${choosing.minLength} characters or more.`}
        required
      />
      <noscript>Loopwatch needs JavaScript.</noscript>
    </Form>
  );
}
