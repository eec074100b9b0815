import { Field } from "@/components/ui/field";
import { MIN_PASSWORD_LENGTH } from "@/lib/protocol/access";

export function NewPasswordField({ label }: { label: string }) {
  return (
    <Field
      label={label}
      name="password"
      type="password"
      required
      minLength={MIN_PASSWORD_LENGTH}
      autoComplete="new-password"
      hint={`${MIN_PASSWORD_LENGTH} characters or more.`}
    />
  );
}
