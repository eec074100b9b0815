import type { ComponentProps } from "react";
import { Field } from "@/components/ui/field";
import { whyUnpriced } from "@/lib/core/prices";
import type { LimitsChange, LimitsReport } from "@/lib/protocol/projects";

const MEASURES = [
  { name: "costUsd", label: "Cost, in US$", what: "cost", step: "any", min: 0.0001 },
  { name: "minutes", label: "Active minutes", what: "time", step: "any", min: 0.01 },
  { name: "iterations", label: "Iterations", what: "iterations", step: 1, min: 1 },
  { name: "tokens", label: "Tokens", what: "tokens", step: 1, min: 1 },
] as const;

type TypedLimits = Record<(typeof MEASURES)[number]["name"], string>;

/** Limits as `LimitFields` shows them. An empty field is no limit. */
export const typedLimits = (limits: LimitsReport["limits"]) =>
  Object.fromEntries(MEASURES.map(({ name }) => [name, String(limits[name] ?? "")])) as TypedLimits;

/** Only the limits whose fields were changed. */
export const limitChangesOf = (changes: Partial<TypedLimits>): LimitsChange =>
  Object.fromEntries(
    MEASURES.flatMap(({ name }) => (name in changes ? [[name, changes[name] ? Number(changes[name]) : null]] : [])),
  );

function hintFor({ name, what }: (typeof MEASURES)[number], spent: LimitsReport["spent"], cost: Props["cost"]): string {
  if (name === "costUsd" && cost?.partial) return `Cannot hold: ${whyUnpriced(cost)}`;
  const used = spent[name]?.toLocaleString("en-US", { maximumFractionDigits: name === "costUsd" ? 2 : 0 });
  const about = name === "costUsd" && cost?.estimated ? "About " : "";
  return used ? `${about}${used} so far` : `Cannot hold: the run reports no ${what}`;
}

interface Props {
  /** As `useEdits` gives it. */
  field: (name: keyof TypedLimits) => ComponentProps<"input">;
  /** Given for a run, and not for a project. */
  spent?: LimitsReport["spent"];
  cost?: LimitsReport["cost"];
}

export function LimitFields({ field, spent, cost }: Props) {
  return (
    <div className="grid grid-cols-2 gap-3">
      {MEASURES.map((measure) => (
        <Field
          key={measure.name}
          {...field(measure.name)}
          label={measure.label}
          type="number"
          inputMode="decimal"
          step={measure.step}
          min={measure.min}
          max={1e12}
          placeholder="No limit"
          hint={spent && hintFor(measure, spent, cost)}
        />
      ))}
    </div>
  );
}
