import { Field } from "@/components/ui/field";
import type { LimitsReport } from "@/lib/protocol/projects";

const MEASURES = [
  { name: "costUsd", label: "Cost, in US$", what: "cost", step: "any", min: 0.0001 },
  { name: "minutes", label: "Minutes of work", what: "time", step: "any", min: 0.01 },
  { name: "iterations", label: "Iterations", what: "iterations", step: 1, min: 1 },
  { name: "tokens", label: "Tokens", what: "tokens", step: 1, min: 1 },
] as const;

/** The limits that were typed into `LimitFields`. An empty field is no limit. */
export const typedLimits = (field: (name: string) => string): LimitsReport["limits"] =>
  Object.fromEntries(MEASURES.flatMap(({ name }) => (field(name) ? [[name, Number(field(name))]] : [])));

function hintFor({ name, what }: (typeof MEASURES)[number], spent: LimitsReport["spent"]): string {
  const used = spent[name]?.toLocaleString("en-US", { maximumFractionDigits: name === "costUsd" ? 2 : 0 });
  return used ? `${used} so far` : `Cannot hold: the run reports no ${what}`;
}

/** `spent` is given for a run, and not for a project. */
export function LimitFields({ limits, spent }: Pick<LimitsReport, "limits"> & Partial<LimitsReport>) {
  return (
    <div className="grid grid-cols-2 gap-3">
      {MEASURES.map((measure) => (
        <Field
          key={measure.name}
          name={measure.name}
          label={measure.label}
          type="number"
          inputMode="decimal"
          step={measure.step}
          min={measure.min}
          max={1e12}
          placeholder="No limit"
          defaultValue={limits[measure.name]}
          hint={spent && hintFor(measure, spent)}
        />
      ))}
    </div>
  );
}
