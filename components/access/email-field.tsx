import { Field } from "@/components/ui/field";

/** The address with which someone signs in. */
export function EmailField(props: { defaultValue?: string; autoComplete?: string }) {
  return (
    <Field label="Email" name="email" inputMode="email" autoCapitalize="off" spellCheck={false} required {...props} />
  );
}
