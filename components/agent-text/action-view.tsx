import { Children } from "react";
import { CodeBlock } from "@/components/ui/code-block";
import { Disclosure } from "@/components/ui/disclosure";
import { type Part, type ShownAction, toolToName } from "@/lib/protocol/present/action";
import type { Stretch } from "@/lib/protocol/present/diff";
import { plural } from "@/lib/protocol/text";
import { Markdown } from "./markdown";
import { Exact } from "./text";

const LOOKS = {
  added: { sign: "+", look: "bg-good-soft text-good" },
  removed: { sign: "−", look: "bg-bad-soft text-bad" },
  same: { sign: " ", look: "" },
  heading: { sign: " ", look: "font-semibold text-muted" },
};
/** Past this, a row for each line would make the page slow, and each stretch, or at last the whole, is one block. */
const MAX_ROWS = 1000;

function Diff({ stretches }: { stretches: Stretch[] }) {
  const long = stretches.reduce((sum, { lines }) => sum + lines.length, 0) > MAX_ROWS;
  const row = (kind: Stretch["kind"], text: string) => (
    <div className={`flex px-2 ${LOOKS[kind].look}`}>
      <span className="w-4 shrink-0 select-none">{LOOKS[kind].sign}</span>
      <span className="min-w-0">
        <Exact>{text}</Exact>
      </span>
    </div>
  );
  if (stretches.length > MAX_ROWS) {
    return exactBlock(stretches.flatMap(({ kind, lines }) => lines.map((line) => LOOKS[kind].sign + line)).join("\n"));
  }
  const rows = stretches.flatMap(({ kind, lines }) =>
    (long ? [lines.join(`\n${LOOKS[kind].sign} `)] : lines).map((line) => row(kind, line)),
  );
  return (
    <div dir="ltr" className="whitespace-pre-wrap rounded-xl bg-well py-2.5 font-mono text-[0.8125rem] leading-normal">
      {Children.toArray(rows)}
    </div>
  );
}

function FileHeading({ path, size }: { path: string | null; size: string }) {
  return (
    <p className="flex items-baseline justify-between gap-3 text-sm">
      <code className="font-mono text-[0.8125rem]">
        <Exact>{path ?? "Patch"}</Exact>
      </code>
      <span className="shrink-0 text-muted tabular-nums">{size}</span>
    </p>
  );
}

const exactBlock = (text: string) => (
  <CodeBlock>
    <Exact>{text}</Exact>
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
      const count = (kind: Stretch["kind"]) =>
        part.stretches.reduce((sum, one) => sum + (one.kind === kind ? one.lines.length : 0), 0);
      return (
        <>
          <FileHeading path={part.path} size={`+${count("added")} −${count("removed")}`} />
          <Diff stretches={part.stretches} />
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
        <Exact>{name}</Exact>
      </dt>
      <dd dir="ltr" className="min-w-0 whitespace-pre-wrap font-mono text-[0.8125rem]">
        <Exact>{value}</Exact>
      </dd>
    </div>
  );
  const view = (part: Part) => <PartView part={part} />;
  return (
    <div className="space-y-2">
      {Children.toArray(parts.map(view))}
      {rows.length > 0 && (
        <dl className="divide-y divide-line rounded-xl border border-line text-sm">
          {Children.toArray(rows.map(row))}
        </dl>
      )}
    </div>
  );
}
