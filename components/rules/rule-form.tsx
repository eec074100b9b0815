"use client";

import { useRouter } from "next/navigation";
import { useState } from "react";
import { Sentence } from "@/components/agent-text/text";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { classes } from "@/components/ui/classes";
import { Field, Select } from "@/components/ui/field";
import { Form } from "@/components/ui/form";
import { ErrorText } from "@/components/ui/notice";
import { Section } from "@/components/ui/section";
import { Switch } from "@/components/ui/switch";
import { useHydrated } from "@/components/ui/use-hydrated";
import { useWrite } from "@/components/ui/use-write";
import { defaultRuleName } from "@/lib/core/rules/describe";
import type { RuleSource, SavedRule } from "@/lib/protocol/rules";
import { plural } from "@/lib/text/format";
import { BLANK_MATCHES, type FormState, ruleOf } from "./form-state";
import { MatchFields } from "./match-fields";
import { Replay } from "./replay";
import { usePreview } from "./use-preview";
import { WaitingOffer } from "./waiting-offer";

interface Props {
  source: RuleSource | null;
  projects: string[];
  outcome: FormState["outcome"];
}

export function RuleForm({ source, projects, outcome }: Props) {
  const router = useRouter();
  const hydrated = useHydrated();
  const state = useWrite();
  const [form, setForm] = useState<FormState>({
    project: source?.project ?? projects[0] ?? "",
    matches: source?.matches ?? [BLANK_MATCHES["A command"]],
    outcome,
    thisRunOnly: false,
    until: "",
  });
  const change = (part: Partial<FormState>) => setForm({ ...form, ...part });
  const rule = ruleOf(form, source);
  const { result, current, retry } = usePreview(rule);
  // Null until the preview has replayed this very draft, so that nothing else can be saved.
  const replayed = current && result?.ok ? result.data : null;
  const refused = result?.ok === false && result.fieldErrors.length > 0 ? result.fieldErrors : undefined;
  const approving = form.outcome === "approved";
  const several = form.matches.length > 1;
  const verb = approving ? "approve" : "reject";
  const [answersWaiting, setAnswersWaiting] = useState(true);
  const requests = answersWaiting ? (replayed?.waiting ?? []).map(({ id }) => id) : [];
  const answers = requests.length + Number(replayed?.answersRequest ?? false);
  const answered = requests.length === 0 ? "this request" : plural(answers, "request");

  async function save(field: (name: string) => string) {
    if (!replayed) return;
    const [name, note] = ["name", "note"].map((one) => field(one).trim() || undefined);
    const request = replayed.answersRequest ? source?.request : undefined;
    const saved = await state.write<SavedRule>("POST", "/api/v1/rules", { ...rule, name, note, request, requests });
    if (!saved.ok) return;
    const ids = [saved.data, ...saved.data.also].map(({ id }) => id);
    router.push(`/settings/rules?saved=${ids.join(",")}&answered=${saved.data.answeredRequests.length}`);
  }

  return (
    <Form
      submit={
        answers > 0 ? `Save and ${verb} ${answered}` : several ? `Save ${form.matches.length} rules` : "Save rule"
      }
      disabled={!replayed}
      state={{ ...state, fieldErrors: refused ?? state.fieldErrors }}
      onSubmit={save}
    >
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
              name="project"
              value={form.project}
              onChange={({ target }) => change({ project: target.value })}
            >
              {(source ? [source.project] : projects).map((name) => (
                <option key={name}>{name}</option>
              ))}
            </Select>
          </div>
          {!source?.matches && (
            <Select
              label="What"
              onChange={({ target }) =>
                change({ matches: [BLANK_MATCHES[target.value as keyof typeof BLANK_MATCHES]] })
              }
            >
              {Object.keys(BLANK_MATCHES).map((name) => (
                <option key={name}>{name}</option>
              ))}
            </Select>
          )}
          {several && (
            <p className="text-muted text-sm">
              {approving
                ? "Each command becomes a rule of its own, which approves it in other lines too."
                : "Each command is then rejected in any line. Leave out those that do no harm."}
            </p>
          )}
          {form.matches.map((match, index) => (
            <div key={index} className="space-y-3">
              <MatchFields
                match={match}
                approving={approving}
                index={several ? index : undefined}
                onChange={(changed) => change({ matches: form.matches.map((one) => (one === match ? changed : one)) })}
              />
              {several && (
                <Button onClick={() => change({ matches: form.matches.filter((one) => one !== match) })}>
                  Leave out command {index + 1}
                </Button>
              )}
            </div>
          ))}
          {source && (
            <Switch
              label="Only in this run"
              checked={form.thisRunOnly}
              onChange={({ target }) => change({ thisRunOnly: target.checked })}
            />
          )}
          <details className="-mb-2">
            <summary className="flex min-h-11 items-center text-muted text-sm underline underline-offset-2">
              {several ? "Add an end date or a note" : "Add an end date, a name or a note"}
            </summary>
            <div className="space-y-3 pb-2">
              <Field
                label="Until"
                name="expiresAt"
                type="datetime-local"
                value={form.until}
                onChange={({ target }) => change({ until: target.value })}
              />
              {!several && (
                <Field
                  label="Name"
                  name="name"
                  maxLength={200}
                  placeholder={rule ? defaultRuleName(rule) : undefined}
                />
              )}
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
            {refused && <p className="text-muted">Correct the rule to see its effect.</p>}
            {result?.ok === false && !refused && (
              <ErrorText>
                <Sentence>{result.detail}</Sentence>
              </ErrorText>
            )}
            {result?.ok === false && result.status !== 422 && <Button onClick={retry}>Try again</Button>}
          </Card>
          {source?.pending && replayed?.answersRequest === false && (
            <p className="px-0.5 text-muted text-sm">
              {several ? "These rules leave" : "This rule leaves"} the waiting request to you.
            </p>
          )}
        </Section>
        <WaitingOffer
          waiting={replayed?.waiting ?? []}
          verb={verb}
          checked={answersWaiting}
          onChange={setAnswersWaiting}
        />
      </fieldset>
    </Form>
  );
}
