"use client";

import { useRouter } from "next/navigation";
import { type ReactNode, useContext, useState, useSyncExternalStore, useTransition } from "react";
import { AgentText } from "@/components/agent-text/text";
import { ConfirmDecision } from "@/components/request/confirm-decision";
import { sentDecisionsOf } from "@/components/request/sent-decisions";
import { decisionDraftName } from "@/components/request/use-decision";
import { Button } from "@/components/ui/button";
import { callApi } from "@/components/ui/call-api";
import { readDraft, subscribeToDrafts, writeDraft } from "@/components/ui/draft-store";
import { TapGuard } from "@/components/ui/tap-guard";
import { DraftAuthor } from "@/components/ui/use-draft";
import { useHydrated } from "@/components/ui/use-hydrated";
import { type DecisionDraft, NO_DRAFT, readEdit } from "@/lib/present/decision-draft";
import type { Decidable } from "@/lib/present/request";
import { plural } from "@/lib/text/format";

interface Member {
  request: Decidable;
  /** Of its run. */
  name: string;
  /** What the card says of its run, for the audit log. */
  shown: string[];
}

type Drafted = Member & { draft: DecisionDraft; isEdited: boolean };
type Outcome = "approved" | "rejected";

const draftKey = (author: string, { request }: Member) => `${author}.${decisionDraftName(request.id)}`;

function useDrafted(author: string, members: Member[]): Drafted[] {
  // As text, since React needs an unchanged store to give an equal value.
  const stored = useSyncExternalStore(
    subscribeToDrafts,
    () => JSON.stringify(members.map((member) => readDraft(draftKey(author, member)))),
    () => "[]",
  );
  const drafts: (DecisionDraft | null)[] = JSON.parse(stored);
  return members.map((member, at) => {
    const draft = drafts[at] ?? NO_DRAFT;
    return { ...member, draft, isEdited: readEdit(member.request.editable, draft.edit) !== null };
  });
}

/** An ordinary decision, so it is audited by itself, and a notice names it if it is lost or gets no reply. */
async function decideOne(author: string, member: Drafted, outcome: Outcome): Promise<void> {
  const { request, name, shown, draft } = member;
  const body = { outcome, note: draft.note.trim() || undefined, shown };
  const result = await sentDecisionsOf(author).send(
    { requestId: request.id, title: `${name}: ${request.title}`, body },
    () => callApi("POST", `/api/v1/requests/${request.id}/decision`, body),
  );
  if (result.ok) writeDraft(draftKey(author, member), null);
}

function DraftLine({ name, draft, isEdited }: Drafted) {
  if (!isEdited && !draft.note.trim()) return null;
  return (
    <p className="whitespace-pre-wrap rounded-xl bg-ask-soft px-3 py-2 text-sm">
      <span className="font-semibold text-ask">
        {isEdited ? "Left out, for your edit: " : "With your note for "}
        <AgentText max={60}>{name}</AgentText>
      </span>
      {isEdited ? ". Open it from the list." : `: ${draft.note}`}
    </p>
  );
}

interface Props {
  members: Member[];
  /** Why the action looks destructive, and the action, for the second step that it then takes. */
  danger: string | null;
  preview: ReactNode;
}

/** Decides the requests that are on the card, and no others. One that the person has edited is no longer the same action. */
export function DecideAll({ members, danger, preview }: Props) {
  const router = useRouter();
  const author = useContext(DraftAuthor);
  const drafted = useDrafted(author, members);
  const same = drafted.filter(({ isEdited }) => !isEdited);
  const [sending, setSending] = useState<Outcome | null>(null);
  const [refreshing, startRefresh] = useTransition();
  // As they were at the first tap, so that a request which comes while the dialog is open is left waiting.
  const [confirming, setConfirming] = useState<Drafted[] | null>(null);
  const busy = !useHydrated() || sending !== null || refreshing;

  async function decide(chosen: Drafted[], outcome: Outcome) {
    setSending(outcome);
    await Promise.all(chosen.map((member) => decideOne(author, member, outcome)));
    startRefresh(() => router.refresh());
    setSending(null);
  }

  const count = `${same.length === members.length ? "all " : ""}${same.length}`;
  return (
    <div className="space-y-2">
      {drafted.map((member) => (
        <DraftLine key={member.request.id} {...member} />
      ))}
      {same.length > 0 && (
        // Keyed, so that a request which joins the card holds the buttons even if it moves nothing.
        <TapGuard key={same.map(({ request }) => request.id).join()} className="grid grid-cols-[auto_auto] gap-2">
          <Button busy={busy} onClick={() => decide(same, "rejected")}>
            {sending === "rejected" ? "Sending…" : `Reject ${count}`}
          </Button>
          <Button
            variant="primary"
            busy={busy}
            onClick={() => (danger ? setConfirming(same) : decide(same, "approved"))}
          >
            {sending === "approved" ? "Sending…" : `Approve ${count}${danger ? "…" : ""}`}
          </Button>
        </TapGuard>
      )}
      {danger && (
        <ConfirmDecision
          open={confirming !== null}
          onClose={() => setConfirming(null)}
          title="Approve a destructive action?"
          confirm={`Yes, approve ${plural(confirming?.length ?? 0, "request")}`}
          onConfirm={() => decide(confirming ?? [], "approved")}
        >
          <p>It looks as if this {danger}. Loopwatch cannot take that back.</p>
          {preview}
          <p className="text-muted text-sm">
            For <AgentText>{confirming?.map(({ name }) => name).join(", ") ?? ""}</AgentText>.
          </p>
        </ConfirmDecision>
      )}
    </div>
  );
}
