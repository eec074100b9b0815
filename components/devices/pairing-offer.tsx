"use client";

import { useState } from "react";
import { Button } from "@/components/ui/button";
import { BUTTON_CALL } from "@/components/ui/call-api";
import { CodeBlock } from "@/components/ui/code-block";
import { Disclosure } from "@/components/ui/disclosure";
import { LocalTime } from "@/components/ui/local-time";
import { ErrorText, Notice } from "@/components/ui/notice";
import { useWrite } from "@/components/ui/use-write";
import type { Pairing, PairingState } from "@/lib/protocol/devices";
import { QrCode } from "./qr-code";

interface Props {
  /** What the server knows of this browser's latest pairing. */
  state: PairingState | null;
  /** Shown on the phone itself, so without the QR code. */
  codeOnly?: boolean;
}

export function PairingOffer({ state, codeOnly = false }: Props) {
  const { write, busy, error } = useWrite(BUTTON_CALL);
  const [made, setMade] = useState<Pairing | null>(null);
  const known = state?.id === made?.id ? state : null;
  // Another tab of this browser may have started a newer pairing, which ends this one.
  const over = made && (known ? known.expired : !busy);

  async function make() {
    const result = await write<Pairing>("POST", "/api/v1/devices/pairings");
    if (result.ok) setMade(result.data);
  }

  return (
    <div className="grid gap-3" aria-live="polite">
      {(known?.linkUsed || known?.codeUsed) && <Notice tone="good" title="Paired. Go on there." />}
      {over && <Notice tone="muted" title="That code has expired" />}
      {made && !over && !codeOnly && !known?.linkUsed && (
        <div>
          <QrCode text={made.url} label="QR code of the sign-in link" />
          <Disclosure label="Show the link">
            <CodeBlock copy={made.url}>{made.url}</CodeBlock>
          </Disclosure>
        </div>
      )}
      {made && !over && !known?.codeUsed && (
        <div className="rounded-xl bg-well p-3 text-center">
          <p className="text-sm">On the sign-in page, choose “Use a pairing code”</p>
          <p className="select-all py-1 font-bold font-mono text-2xl tracking-widest">{made.code}</p>
          <p className="text-sm">
            Works once, until <LocalTime at={made.expiresAt} />
          </p>
        </div>
      )}
      <ErrorText>{error}</ErrorText>
      <Button variant={made || codeOnly ? "secondary" : "primary"} busy={busy} onClick={make}>
        {made ? "Make a new code" : codeOnly ? "Show a code" : "Show the QR code"}
      </Button>
    </div>
  );
}
