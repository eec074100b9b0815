"use client";

import { DialogButton } from "@/components/ui/dialog-button";
import { Field } from "@/components/ui/field";
import { Form } from "@/components/ui/form";
import { useWrite } from "@/components/ui/use-write";
import type { ModelPrice } from "@/lib/protocol/prices";

const RATES = [
  { name: "input", label: "Input", required: true },
  { name: "output", label: "Output", required: true },
  { name: "cacheRead", label: "Cache read", placeholder: "As input" },
  { name: "cacheWrite", label: "Cache write", placeholder: "As input" },
] as const;

/** Without a model, the form asks for its name. */
type Props = Partial<Pick<ModelPrice, "model" | "price">>;

function PriceForm({ model, price, close }: Props & { close: () => void }) {
  const state = useWrite();
  async function save(field: (name: string) => string) {
    const rates = RATES.flatMap(({ name }) => (field(name) ? [[name, Number(field(name))]] : []));
    const body = { model: model ?? field("model"), ...Object.fromEntries(rates) };
    if ((await state.write("PUT", "/api/v1/prices", body)).ok) close();
  }
  return (
    <Form submit="Save the price" state={state} onSubmit={save}>
      <p className="text-muted text-sm">In US$ for a million tokens. It applies to past runs too.</p>
      {!model && <Field name="model" label="Model" required maxLength={200} autoCapitalize="none" spellCheck={false} />}
      <div className="grid grid-cols-2 gap-3">
        {RATES.map((rate) => (
          <Field
            key={rate.name}
            {...rate}
            type="number"
            inputMode="decimal"
            step="any"
            min={0}
            defaultValue={price?.[rate.name]}
          />
        ))}
      </div>
    </Form>
  );
}

export function PriceButton({ model, price }: Props) {
  const label = !model ? "Add a price" : price ? "Change" : "Set price";
  return (
    <DialogButton label={label} title={model ? `Price of ${model}` : "Add a price"}>
      {(close) => <PriceForm {...{ model, price, close }} />}
    </DialogButton>
  );
}
