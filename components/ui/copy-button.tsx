"use client";

import { Check, Copy, X } from "lucide-react";
import { useState } from "react";
import { Button } from "./button";

/** Plain HTTP has no clipboard API. The textarea goes beside the button, since all outside an open dialog is inert. */
function copyBySelection(text: string, button: HTMLElement): boolean {
  const helper = Object.assign(document.createElement("textarea"), {
    value: text,
    readOnly: true,
    className: "sr-only",
  });
  button.after(helper);
  helper.select();
  const copied = document.execCommand("copy");
  helper.remove();
  button.focus();
  return copied;
}

const STATES = {
  ready: { label: "Copy", Icon: Copy },
  copied: { label: "Copied", Icon: Check },
  failed: { label: "Could not copy. Select the text instead", Icon: X },
};

export function CopyButton({ text }: { text: string }) {
  const [state, setState] = useState<keyof typeof STATES>("ready");
  const { label, Icon } = STATES[state];
  async function copy(button: HTMLElement) {
    const written =
      navigator.clipboard &&
      (await navigator.clipboard.writeText(text).then(
        () => true,
        () => false,
      ));
    setState(written || copyBySelection(text, button) ? "copied" : "failed");
    setTimeout(() => setState("ready"), 2000);
  }
  return (
    <Button variant="quiet" aria-label={label} title={label} onClick={(event) => copy(event.currentTarget)}>
      <Icon aria-hidden className="size-4" />
    </Button>
  );
}
