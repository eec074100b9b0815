import { LocalTime } from "@/components/ui/local-time";

/** Follows a status's label, as in "Out of quota until 03:00". */
export function Until({ at }: { at: string | undefined }) {
  if (!at) return null;
  return (
    <>
      {" until "}
      <LocalTime at={at} />
    </>
  );
}
