"use client";

import { useEffect, useEffectEvent, useState } from "react";
import { Button } from "@/components/ui/button";
import { ErrorText } from "@/components/ui/notice";
import { useHydrated } from "@/components/ui/use-hydrated";
import { isAboutAccount, type Refusal, refusalSentence } from "@/lib/present/sign-on-refusal";
import { goToProvider } from "./session";

/** In the address of a page that the button was pressed on already, under another host name. */
const PRESSED = "#sign-on";

interface Props {
  verb: string;
  provider: string;
  publicUrl: string | null;
  next: string;
  /** Why the last attempt failed. */
  refusal?: Refusal | null;
  /** The address to suggest at the provider. */
  email?: string;
}

export function SignOnButton({ verb, provider, publicUrl, next, refusal, email }: Props) {
  const hydrated = useHydrated();
  const [busy, setBusy] = useState(false);
  const [error, setError] = useState(refusal ? refusalSentence(refusal, provider) : null);

  async function start(hints: Record<string, string> = email ? { login_hint: email } : {}) {
    setBusy(true);
    const failure = await goToProvider(provider, next, hints);
    setError(failure);
    if (failure) setBusy(false);
  }

  function press(hints?: Record<string, string>) {
    // The provider sends the browser back to the public address, so the sign-in's cookies must be set there.
    if (publicUrl && new URL(publicUrl).origin !== location.origin)
      location.assign(publicUrl + location.pathname + location.search + PRESSED);
    else start(hints);
  }

  const resume = useEffectEvent(() => {
    if (location.hash !== PRESSED) return;
    // Or Back, at the provider, would lead straight there again.
    history.replaceState(history.state, "", location.pathname + location.search);
    start();
  });

  useEffect(() => {
    resume();
    // Back can bring the page back as it was left.
    const release = ({ persisted }: PageTransitionEvent) => persisted && setBusy(false);
    addEventListener("pageshow", release);
    return () => removeEventListener("pageshow", release);
  }, []);

  return (
    <div className="flex flex-col gap-3">
      <ErrorText>{error}</ErrorText>
      <Button variant="primary" busy={busy || !hydrated} onClick={() => press()}>
        {verb} with {provider}
      </Button>
      {/* The provider remembers the account that was refused, and would not ask again. */}
      {refusal && isAboutAccount(refusal) && (
        <Button variant="secondary" disabled={busy || !hydrated} onClick={() => press({ prompt: "login" })}>
          Use another account
        </Button>
      )}
    </div>
  );
}
