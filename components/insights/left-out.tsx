import Link from "next/link";
import { plural } from "@/lib/text/format";

const MOST_NAMED = 2;

interface Props {
  /** Those that have no price. Null stands for tokens of no named model. */
  models: (string | null)[];
  /** How many reported neither tokens nor a cost. */
  runs?: number;
  isOwner: boolean;
}

/** What a total leaves out, if anything. */
export function LeftOut({ models, runs = 0, isOwner }: Props) {
  const named = models.filter((model) => model !== null);
  const which = named.length > MOST_NAMED ? plural(named.length, "model") : named.join(" and ");
  const parts = [
    named.length > 0 && `${which} (no price)`,
    models.includes(null) && "tokens of an unnamed model",
    runs > 0 && `${plural(runs, "run")} that reported no usage`,
  ].filter(Boolean);
  if (parts.length === 0) return null;
  return (
    <p className="wrap-anywhere text-muted text-sm">
      Not counted: {parts.join(", ")}.{" "}
      {isOwner && named.length > 0 && (
        <Link
          href="/settings/prices"
          prefetch={false}
          className="-my-3 inline-block whitespace-nowrap py-3 text-ink underline underline-offset-2"
        >
          Add a price
        </Link>
      )}
    </p>
  );
}
