"use client";

import { useState } from "react";
import { Form, type WriteState } from "@/components/ui/form";
import { useHydrated } from "@/components/ui/use-hydrated";
import { EmailField } from "./email-field";
import { signInBySetupLink } from "./session";

/** Signs in with a set-up or recovery link alone, where passwords are off. */
export function LinkForm({ submit, link, email }: { submit: string; link: string; email?: string }) {
  const hydrated = useHydrated();
  const [state, setState] = useState<WriteState>({ busy: false, error: null });

  async function enter(field: (name: string) => string) {
    setState({ busy: true, error: null });
    const error = await signInBySetupLink(link, field("email"));
    setState({ busy: error === null, error });
  }

  return (
    <Form submit={submit} state={{ ...state, busy: state.busy || !hydrated }} onSubmit={enter}>
      <EmailField defaultValue={email} />
    </Form>
  );
}
