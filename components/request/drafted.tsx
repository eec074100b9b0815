"use client";

// What a person has typed about a request, wherever it can be sent from.

import { type ReactNode, useEffect } from "react";
import { VerbatimText } from "@/components/agent-text/text";
import { Button } from "@/components/ui/button";
import { CodeBlock } from "@/components/ui/code-block";
import { Disclosure } from "@/components/ui/disclosure";
import { ErrorText, Notice } from "@/components/ui/notice";
import { type Edit, NO_DRAFT, unsentTexts } from "@/lib/present/decision-draft";
import { type Decidable, editFitsCard } from "@/lib/present/request";
import type { Decision } from "@/lib/protocol/requests";
import { useDecisionDraft } from "./use-decision";

export function EditedFields({ edit }: { edit: Edit }) {
  return edit.fields.map(({ name, text }) => (
    <div key={name}>
      <p className="mb-0.5 text-muted text-sm">
        <VerbatimText>{name}</VerbatimText>
      </p>
      <CodeBlock>
        <VerbatimText>{text || " "}</VerbatimText>
      </CodeBlock>
    </div>
  ));
}

/** The action that Approve would send: the person's edit, or else `children`, which show it as it was asked. */
export function DraftedAction({
  request,
  onCard,
  children,
}: {
  request: Decidable;
  onCard?: boolean;
  children: ReactNode;
}) {
  const { edit, change } = useDecisionDraft(request);
  if (!edit) return children;
  return (
    <div className="relative space-y-2">
      <div className="-my-2 flex items-center justify-between gap-3">
        <p className="font-semibold text-ask text-sm">With your edit</p>
        <Button variant="quiet" className="underline underline-offset-2" onClick={() => change({ edit: null })}>
          Undo
        </Button>
      </div>
      {onCard && !editFitsCard(edit) ? (
        <p className="text-sm">Open it to see all of it.</p>
      ) : (
        <EditedFields edit={edit} />
      )}
      <ErrorText>{edit.error}</ErrorText>
      {!onCard && <Disclosure label="As the agent asked">{children}</Disclosure>}
    </div>
  );
}

export function UnlessEdited({ request, children }: { request: Decidable; children: ReactNode }) {
  return useDecisionDraft(request).edit ? null : children;
}

export function DangerNotice({ request }: { request: Decidable }) {
  const { danger } = useDecisionDraft(request);
  return danger && <Notice tone="bad" title={`Looks destructive: it ${danger}`} />;
}

/** The note or the answers so far, for a place that has no box for them. */
export function DraftedWords({ request }: { request: Decidable }) {
  const { note, replies } = useDecisionDraft(request).draft;
  const answers = replies.flatMap(({ chosen, text }) => [...chosen, text]);
  const words = [note, ...answers].filter((text) => text.trim()).join("\n");
  if (!words) return null;
  return (
    <p className="whitespace-pre-wrap rounded-xl bg-ask-soft px-3 py-2 text-sm">
      <span className="font-semibold text-ask">{note.trim() ? "With your note" : "Your draft"}: </span>
      {words}
    </p>
  );
}

/** For a closed request: what was typed and never sent, so that it can be copied. A draft that was sent is discarded. */
export function UnsentDraft({ request, decision }: { request: Decidable; decision: Decision | null }) {
  const { draft, discard } = useDecisionDraft(request);
  const unsent = unsentTexts(draft, request.editable, decision).join("\n\n");
  useEffect(() => {
    if (!unsent && draft !== NO_DRAFT) discard();
  });
  if (!unsent) return null;
  return (
    <div className="relative flex items-center gap-3 rounded-xl bg-warn-soft px-3 py-2 text-sm">
      <div className="min-w-0 flex-1">
        <p className="font-semibold text-warn">What you typed was not sent</p>
        <p className="whitespace-pre-wrap">{unsent}</p>
      </div>
      <Button onClick={discard}>Discard</Button>
    </div>
  );
}
