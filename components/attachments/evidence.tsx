import { ExternalLink } from "@/components/agent-text/text";
import { classes } from "@/components/ui/classes";
import { keyedByIndex } from "@/components/ui/keyed";
import { plainText } from "@/lib/present/agent-text";
import type { Evidence as Entry } from "@/lib/protocol/fields";
import { clip } from "@/lib/text/format";
import { objectsIn } from "@/lib/values/json";
import { Attachment } from "./attachment";

const textOf = (value: unknown) => (typeof value === "string" ? value : undefined);

interface Props {
  entries: Entry[] | undefined;
  /** The most entries to show. The rest are counted. */
  max?: number;
  /** Small thumbnails, for a row. Otherwise a single image takes the full width. */
  compact?: boolean;
  className?: string;
}

/** What an agent gave to look at: images that open and zoom, files to download, and links. Nothing if there is none. */
export function Evidence({ entries: given, max = 100, compact = false, className }: Props) {
  // Release 0.1.0 stored the `evidence` of a message or a tool call unchecked.
  const entries = objectsIn(given).map(({ label, url, attachment }) => ({
    label: textOf(label),
    url: textOf(url),
    attachment: textOf(attachment),
  }));
  if (entries.length === 0) return null;
  const shown = entries.slice(0, max);
  const labels = new Map<string, string>();
  for (const { attachment, label } of shown) if (attachment) labels.set(attachment, clip(plainText(label ?? ""), 200));
  const links = shown.filter(({ url, attachment }) => url || !attachment);
  return (
    <ul className={classes("flex flex-wrap items-start gap-x-2", className)}>
      {[...labels].map(([id, label]) => (
        <Attachment key={id} id={id} label={label} size={compact ? "small" : labels.size === 1 ? "wide" : "half"} />
      ))}
      {keyedByIndex(links.map(linkItem))}
      {entries.length > max && <li className="w-full text-muted text-sm">And {entries.length - max} more.</li>}
    </ul>
  );
}

const linkItem = ({ url, label }: Entry) => (
  <li className="w-full">
    <ExternalLink url={url} label={label} />
  </li>
);
