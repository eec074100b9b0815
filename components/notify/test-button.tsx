"use client";

import { type ReactNode, useState } from "react";
import { Button } from "@/components/ui/button";
import { BUTTON_CALL } from "@/components/ui/call-api";
import { ErrorText, Notice } from "@/components/ui/notice";
import { useWrite } from "@/components/ui/use-write";
import type { Delivery } from "@/lib/protocol/notify";

interface Props {
  path: string;
  /** Advice for when the service accepts the test but no notification appears. */
  hint?: string;
  onDone?: () => void;
  /** Other buttons of the same row. */
  children?: ReactNode;
}

export function TestButton({ path, hint, onDone, children }: Props) {
  const { write, busy, sending, error, setError } = useWrite(BUTTON_CALL);
  const [sent, setSent] = useState(false);
  async function send() {
    setSent(false);
    const result = await write<Delivery>("POST", path);
    if (result.ok && result.data.status === "sent") setSent(true);
    else if (result.ok) setError(`The test was not sent. ${result.data.detail}`);
    onDone?.();
  }
  return (
    <div className="grid gap-2">
      <div className="flex flex-wrap gap-2">
        <Button busy={busy} onClick={send}>
          Send a test
        </Button>
        {children}
      </div>
      <div role="status" className="empty:hidden">
        {sending && <Notice tone="muted" title="Sending…" />}
        {sent && (
          <Notice tone="good" title="The test was sent">
            {hint}
          </Notice>
        )}
      </div>
      <ErrorText>{error}</ErrorText>
    </div>
  );
}
