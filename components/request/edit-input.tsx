"use client";

import { useState } from "react";
import { Button } from "@/components/ui/button";
import { TextArea } from "@/components/ui/field";
import { ErrorText, Notice } from "@/components/ui/notice";
import { useDraft } from "@/components/ui/use-draft";
import { hasHidden } from "@/lib/protocol/present/agent-text";
import { dangerOf } from "@/lib/protocol/present/danger";
import { isRecord } from "@/lib/protocol/present/fields";
import type { Action } from "@/lib/protocol/requests";
import { indented } from "@/lib/protocol/text";
import { ApproveButton } from "./approve-button";

interface Props {
  requestId: string;
  action: Action;
  busy: boolean;
  error: string | null;
  onApprove: (input: unknown) => void;
}

const asText = (value: unknown) => (typeof value === "string" ? value : indented(value ?? null, 2));

/** A box for each field of the input. Text stays text; anything else is edited as JSON. */
export function EditInput({ requestId, action, busy, error, onApprove }: Props) {
  const byField = isRecord(action.input) && Object.keys(action.input).length > 0;
  const original = Object.entries(byField ? (action.input as object) : { input: action.input });
  const [texts, setTexts] = useDraft(
    `edit.${requestId}`,
    original.map(([, value]) => asText(value)),
  );
  const [tried, setTried] = useState(false);

  const invalid: string[] = [];
  const fields = original.map(([name, value], at) => {
    try {
      return [name, typeof value === "string" ? texts[at] : JSON.parse(texts[at] ?? "")];
    } catch {
      invalid.push(name);
      return [name, value];
    }
  });
  const input = byField ? Object.fromEntries(fields) : fields[0]?.[1];
  const danger = dangerOf({ tool: action.tool, input });
  const changed = JSON.stringify(input) !== JSON.stringify(action.input);

  return (
    <>
      {original.map(([name], at) => (
        <TextArea
          key={name}
          label={name}
          value={texts[at]}
          onChange={(event) => setTexts(texts.with(at, event.target.value))}
          className="font-mono"
          autoCapitalize="off"
          autoCorrect="off"
          spellCheck={false}
        />
      ))}
      {texts.some(hasHidden) && <Notice tone="warn" title="This holds characters that a text box does not show" />}
      {danger && <Notice tone="bad" title={`Looks destructive: it ${danger}`} />}
      <ErrorText>{tried && invalid.length > 0 ? `“${invalid[0]}” is not valid JSON.` : error}</ErrorText>
      <div className="grid grid-cols-2 gap-2">
        <Button disabled={!changed && invalid.length === 0} onClick={() => setTexts(null)}>
          Undo edits
        </Button>
        <ApproveButton
          danger={danger}
          busy={busy}
          onApprove={() => (invalid.length > 0 ? setTried(true) : onApprove(changed ? input : undefined))}
        />
      </div>
    </>
  );
}
