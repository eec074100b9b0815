"use client";

import { Button } from "@/components/ui/button";
import { TextArea } from "@/components/ui/field";
import { ErrorText, Notice } from "@/components/ui/notice";
import { TapGuard } from "@/components/ui/tap-guard";
import { hasHidden } from "@/lib/present/agent-text";
import { editableFields } from "@/lib/present/decision-draft";
import type { Decidable } from "@/lib/present/request";
import type { Action } from "@/lib/protocol/requests";
import { ApproveButton } from "./approve-button";
import { DangerNotice, DraftedWords } from "./drafted";
import type { Deciding } from "./use-decision";

interface Props {
  request: Decidable;
  action: Action;
  deciding: Deciding;
  closed: boolean;
}

export function EditInput({ request, action, deciding, closed }: Props) {
  const { draft, edit, change, error } = deciding;
  const fields = editableFields(action);
  const texts = draft.edit ?? fields.map(({ text }) => text);
  return (
    <>
      {fields.map(({ name }, at) => (
        <TextArea
          key={name}
          label={name}
          value={texts[at]}
          onChange={(event) => change({ edit: texts.with(at, event.target.value) })}
          className="font-mono"
          autoCapitalize="off"
          autoCorrect="off"
          spellCheck={false}
        />
      ))}
      {texts.some(hasHidden) && <Notice tone="warn" title="This holds characters that a text box does not show" />}
      {closed ? (
        <Notice tone="warn" title="This request has closed meanwhile, so the edit cannot be sent" />
      ) : (
        <>
          <DangerNotice request={request} />
          <DraftedWords request={request} />
          <ErrorText>{edit?.error ?? error}</ErrorText>
          <TapGuard fixed className="grid grid-cols-2 gap-2">
            <Button disabled={!edit} onClick={() => change({ edit: null })}>
              Undo edits
            </Button>
            <ApproveButton request={request} deciding={deciding} />
          </TapGuard>
        </>
      )}
    </>
  );
}
