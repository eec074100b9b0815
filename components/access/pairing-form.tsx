"use client";

import { useState } from "react";
import { Field } from "@/components/ui/field";
import { Form, type WriteState } from "@/components/ui/form";
import { useHydrated } from "@/components/ui/use-hydrated";
import { BAD_CODE, signInByCode, signInByLink } from "./session";

/** Signs in with a pairing's link, or without one asks for its code. */
export function PairingForm({ link, next }: { link?: string; next: string }) {
  const hydrated = useHydrated();
  const [state, setState] = useState<WriteState>({ busy: false, error: null });

  async function pair(field: (name: string) => string) {
    setState({ busy: true, error: null });
    const error = await (link ? signInByLink(link, next) : signInByCode(field("code"), next));
    const fieldErrors = error === BAD_CODE ? [{ field: "code", code: "invalid" as const, message: error }] : undefined;
    setState({ busy: error === null, error, fieldErrors });
  }

  return (
    <Form
      submit="Pair this device"
      variant={link ? "primary" : "secondary"}
      state={{ ...state, busy: state.busy || !hydrated }}
      onSubmit={pair}
    >
      {!link && (
        <Field
          label="Pairing code"
          name="code"
          hint="From Settings → Pair a phone, wherever you are signed in."
          className="font-mono uppercase tracking-widest"
          autoComplete="one-time-code"
          autoCapitalize="characters"
          autoCorrect="off"
          spellCheck={false}
          required
        />
      )}
    </Form>
  );
}
