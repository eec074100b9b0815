import { valueAt } from "@/lib/present/audit-sentence";
import { type AuditItem, parseActor } from "@/lib/protocol/audit";
import { isObject } from "@/lib/values/json";

export interface Fact {
  label: string;
  text: string;
  /** Shown in a block, character for character. */
  code?: boolean;
}

const BOOLEAN_LABELS: Record<string, string> = { true: "Yes", false: "No" };
/** Fields of bookkeeping, which only the export shows. */
const HIDDEN_FIELDS = ["by", "salt", "erased", "runs", "revokedTokens", "invitation"];

const keyLabel = (key: string) => key.replace(/([a-z])([A-Z])/g, "$1 $2").toLowerCase();

/** Any value as labelled lines, so that every entry can be read whichever area wrote it. */
function flatten(label: string, value: unknown, code = false): Fact[] {
  if (value === undefined || value === null || value === "") return [];
  if (isObject(value)) {
    return Object.entries(value).flatMap(([key, inner]) =>
      flatten(`${label}${label && ": "}${keyLabel(key)}`, inner, code),
    );
  }
  if (Array.isArray(value) && value.some(isObject)) {
    return value.flatMap((inner, index) => flatten(value.length > 1 ? `${label} ${index + 1}` : label, inner, code));
  }
  const text = Array.isArray(value)
    ? value.join("\n")
    : typeof value === "boolean"
      ? BOOLEAN_LABELS[`${value}`]
      : String(value);
  return text ? [{ label, text, code }] : [];
}

const DECISION: Record<string, [label: string, path: string, code?: boolean][]> = {
  "What was decided": [
    ["Answers", "decision.answers"],
    ["Approved as edited", "decision.input", true],
    ["Note", "decision.note"],
  ],
  "What they were shown": [
    ["Request", "shown.request.title"],
    ["Context", "shown.request.context"],
    ["Tool", "shown.request.action.tool"],
    ["Input", "shown.request.action.input", true],
    ["Question", "shown.request.questions"],
    ["Evidence", "shown.request.evidence"],
    ["Commit", "shown.request.commit"],
    ["On their screen", "shown.screen"],
  ],
  "How the run stood": [
    ["Run", "shown.run.title"],
    ["Project", "shown.run.project"],
    ["Goal", "shown.run.goal"],
    ["Last words", "shown.run.lastWords"],
    ["Progress", "shown.run.progress"],
    ["Verified", "shown.run.verified"],
    ["Findings", "shown.run.findings"],
  ],
};

/** An entry's detail, in groups under a heading each. */
export function factsOf({ action, actor, detail }: AuditItem): { title: string; facts: Fact[] }[] {
  if (action === "request.decided" && parseActor(actor).kind === "person") {
    return Object.entries(DECISION)
      .map(([title, rows]) => ({
        title,
        facts: rows.flatMap(([label, path, code]) => flatten(label, valueAt(detail, path), code)),
      }))
      .filter(({ facts }) => facts.length > 0);
  }
  const facts = flatten(
    "",
    Object.fromEntries(Object.entries(detail ?? {}).filter(([key]) => !HIDDEN_FIELDS.includes(key))),
  );
  return facts.length > 0 ? [{ title: "Details", facts }] : [];
}
