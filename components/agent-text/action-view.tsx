import { CodeBlock } from "@/components/ui/code-block";
import { Disclosure } from "@/components/ui/disclosure";
import { keyedByIndex } from "@/components/ui/keyed";
import { type Part, type ShownAction, toolToName } from "@/lib/present/action";
import type { LineGroup } from "@/lib/present/diff";
import { plural } from "@/lib/text/format";
import { Markdown } from "./markdown";
import { VerbatimText } from "./text";

const STYLES = {
  added: { sign: "+", look: "bg-good-soft text-good" },
  removed: { sign: "−", look: "bg-bad-soft text-bad" },
  same: { sign: " ", look: "" },
  heading: { sign: " ", look: "font-semibold text-muted" },
};
/** More rows make the page slow. A longer diff gets one block for each group of lines, or else a single block. */
const MAX_ROWS = 1000;

function Diff({ lineGroups }: { lineGroups: LineGroup[] }) {
  const long = lineGroups.reduce((sum, { lines }) => sum + lines.length, 0) > MAX_ROWS;
  const row = (kind: LineGroup["kind"], text: string) => (
    <div className={`flex px-2 ${STYLES[kind].look}`}>
      <span className="w-4 shrink-0 select-none">{STYLES[kind].sign}</span>
      <span className="min-w-0">
        <VerbatimText>{text}</VerbatimText>
      </span>
    </div>
  );
  if (lineGroups.length > MAX_ROWS) {
    return exactBlock(
      lineGroups.flatMap(({ kind, lines }) => lines.map((line) => STYLES[kind].sign + line)).join("\n"),
    );
  }
  const rows = lineGroups.flatMap(({ kind, lines }) =>
    (long ? [lines.join(`\n${STYLES[kind].sign} `)] : lines).map((line) => row(kind, line)),
  );
  return (
    <div dir="ltr" className="whitespace-pre-wrap rounded-xl bg-well py-2.5 font-mono text-[0.8125rem] leading-normal">
      {keyedByIndex(rows)}
    </div>
  );
}

function FileHeading({ path, size }: { path: string | null; size: string }) {
  return (
    <p className="flex items-baseline justify-between gap-3 text-sm">
      <code className="font-mono text-[0.8125rem]">
        <VerbatimText>{path ?? "Patch"}</VerbatimText>
      </code>
      <span className="shrink-0 text-muted tabular-nums">{size}</span>
    </p>
  );
}

const exactBlock = (text: string) => (
  <CodeBlock>
    <VerbatimText>{text}</VerbatimText>
  </CodeBlock>
);

function PartView({ part }: { part: Part }) {
  switch (part.kind) {
    case "command":
      return exactBlock(part.text);
    case "write":
      return (
        <>
          <FileHeading
            path={part.path}
            size={`whole file, ${plural(part.text.trimEnd().split("\n").length, "line")}`}
          />
          {exactBlock(part.text)}
        </>
      );
    case "diff": {
      const count = (kind: LineGroup["kind"]) =>
        part.lineGroups.reduce((sum, one) => sum + (one.kind === kind ? one.lines.length : 0), 0);
      return (
        <>
          <FileHeading path={part.path} size={`+${count("added")} −${count("removed")}`} />
          <Diff lineGroups={part.lineGroups} />
        </>
      );
    }
    case "plan":
      return (
        <>
          <Markdown>{part.text}</Markdown>
          <Disclosure label="As it was written">{exactBlock(part.text)}</Disclosure>
        </>
      );
  }
}

/** The whole of an action: its command, diff, file or plan, then every other field. */
export function ActionView({ action }: { action: ShownAction }) {
  const { parts, fields } = action;
  const tool = toolToName(action);
  const rows = [...(tool ? [{ name: "tool", value: tool }] : []), ...fields];
  const row = ({ name, value }: (typeof rows)[number]) => (
    <div className="flex flex-wrap items-baseline gap-x-3 px-3 py-1.5">
      <dt className="text-muted">
        <VerbatimText>{name}</VerbatimText>
      </dt>
      <dd dir="ltr" className="min-w-0 whitespace-pre-wrap font-mono text-[0.8125rem]">
        <VerbatimText>{value}</VerbatimText>
      </dd>
    </div>
  );
  const view = (part: Part) => <PartView part={part} />;
  return (
    <div className="space-y-2">
      {keyedByIndex(parts.map(view))}
      {rows.length > 0 && (
        <dl className="divide-y divide-line rounded-xl border border-line text-sm">{keyedByIndex(rows.map(row))}</dl>
      )}
    </div>
  );
}
