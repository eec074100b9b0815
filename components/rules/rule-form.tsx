"use client";

import { useRouter } from "next/navigation";
import { type FormEvent, useState } from "react";
import { Sentence } from "@/components/agent-text/text";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { classes } from "@/components/ui/classes";
import { Field, Select } from "@/components/ui/field";
import { ErrorText } from "@/components/ui/notice";
import { Section } from "@/components/ui/section";
import { Switch } from "@/components/ui/switch";
import { useHydrated } from "@/components/ui/use-hydrated";
import { useWrite } from "@/components/ui/use-write";
import { defaultRuleName, type RuleSource, type SavedRule } from "@/lib/protocol/rules";
import { BLANK_MATCHES, type FormState, ruleOf } from "./form-state";
import { MatchFields } from "./match-fields";
import { Replay } from "./replay";
import { usePreview } from "./use-preview";

interface Props {
  source: RuleSource | null;
  projects: string[];
  outcome: FormState["outcome"];
}

export function RuleForm({ source, projects, outcome }: Props) {
  const router = useRouter();
  const hydrated = useHydrated();
  const { write, busy, error } = useWrite();
  const [form, setForm] = useState<FormState>({
    project: source?.project ?? projects[0] ?? "",
    match: source?.match ?? BLANK_MATCHES["A command"],
    outcome,
    thisRunOnly: false,
    until: "",
  });
  const change = (part: Partial<FormState>) => setForm({ ...form, ...part });
  const rule = ruleOf(form, source);
  const { result, current, retry } = usePreview(rule);
  // Nothing is saved that was not replayed as it stands.
  const replayed = current && result?.ok ? result.data : null;
  const approving = form.outcome === "approved";

  async function save(event: FormEvent<HTMLFormElement>) {
    event.preventDefault();
    if (!replayed) return;
    const typed = new FormData(event.currentTarget);
    const [name, note] = ["name", "note"].map((field) => String(typed.get(field)).trim() || undefined);
    const request = replayed.answersRequest ? source?.request : undefined;
    const saved = await write<SavedRule>("POST", "/api/v1/rules", { ...rule, name, note, request });
    if (!saved.ok) return;
    router.push(`/settings/rules?saved=${saved.data.id}${saved.data.answeredRequest ? `&answered=${request}` : ""}`);
  }

  return (
    <form onSubmit={save}>
      <fieldset disabled={!hydrated} className="min-w-0">
        <Card className="space-y-3">
          <div className="grid grid-cols-2 gap-3">
            <Select
              label="Always"
              value={form.outcome}
              onChange={({ target }) => change({ outcome: target.value === "approved" ? "approved" : "rejected" })}
            >
              <option value="approved">Approve</option>
              <option value="rejected">Reject</option>
            </Select>
            <Select
              label="In project"
              value={form.project}
              onChange={({ target }) => change({ project: target.value })}
            >
              {(source ? [source.project] : projects).map((name) => (
                <option key={name}>{name}</option>
              ))}
            </Select>
          </div>
          {!source?.match && (
            <Select
              label="What"
              onChange={({ target }) => change({ match: BLANK_MATCHES[target.value as keyof typeof BLANK_MATCHES] })}
            >
              {Object.keys(BLANK_MATCHES).map((name) => (
                <option key={name}>{name}</option>
              ))}
            </Select>
          )}
          <MatchFields match={form.match} approving={approving} onChange={(match) => change({ match })} />
          {source && (
            <Switch
              label="Only in this run"
              checked={form.thisRunOnly}
              onChange={({ target }) => change({ thisRunOnly: target.checked })}
            />
          )}
          <details className="-mb-2">
            <summary className="flex min-h-11 items-center text-muted text-sm underline underline-offset-2">
              Add an end date, a name or a note
            </summary>
            <div className="space-y-3 pb-2">
              <Field
                label="Until"
                type="datetime-local"
                value={form.until}
                onChange={({ target }) => change({ until: target.value })}
              />
              <Field label="Name" name="name" maxLength={200} placeholder={rule ? defaultRuleName(rule) : undefined} />
              <Field label="Note for the agent" name="note" maxLength={2000} />
            </div>
          </details>
        </Card>
        <Section title="Replayed on past requests">
          <Card
            aria-live="polite"
            aria-busy={rule !== null && !current}
            className={classes("space-y-3", result && !current && "opacity-60")}
          >
            {!result && (
              <p className="text-muted">{rule ? "Replaying…" : "Say what the rule covers to see its effect."}</p>
            )}
            {result?.ok && <Replay preview={result.data} />}
            {result?.ok === false && (
              <ErrorText>
                <Sentence>{result.detail}</Sentence>
              </ErrorText>
            )}
            {result?.ok === false && result.status !== 422 && <Button onClick={retry}>Try again</Button>}
          </Card>
          {source?.pending && replayed?.answersRequest === false && (
            <p className="px-0.5 text-muted text-sm">This rule leaves the waiting request to you.</p>
          )}
          <ErrorText>{error}</ErrorText>
          <Button type="submit" variant="primary" className="w-full" busy={busy} disabled={!replayed}>
            {replayed?.answersRequest ? `Save and ${approving ? "approve" : "reject"} this request` : "Save rule"}
          </Button>
        </Section>
      </fieldset>
    </form>
  );
}
