"use client";

import { useState } from "react";
import { signIn } from "@/components/access/session";
import { callApi } from "@/components/ui/call-api";
import { Field } from "@/components/ui/field";
import { useHydrated } from "@/components/ui/use-hydrated";
import { Form, type WriteState } from "../ui/form";
import { NewPasswordField } from "./new-password-field";

export function AcceptForm({ link, email }: { link: string; email: string }) {
  const hydrated = useHydrated();
  const [state, setState] = useState<WriteState>({ busy: false, error: null });
  // Not `useWrite`, whose refresh would show the link as used up while the sign-in is on its way.
  async function join(field: (name: string) => string) {
    setState({ busy: true, error: null });
    const password = field("password");
    const result = await callApi("POST", "/api/v1/invitations/accept", { link, name: field("name"), password });
    if (!result.ok) return setState({ busy: false, error: result.detail, fieldErrors: result.fieldErrors });
    // The account exists by now, so the sign-in page is the place to try again.
    if (await signIn(email, password, "/")) location.replace("/sign-in");
  }
  return (
    <Form submit="Join" state={{ ...state, busy: state.busy || !hydrated }} onSubmit={join}>
      <Field label="Email" type="email" readOnly autoComplete="username" value={email} />
      <Field label="Your name" name="name" required maxLength={200} autoComplete="name" />
      <NewPasswordField label="Password" />
    </Form>
  );
}
