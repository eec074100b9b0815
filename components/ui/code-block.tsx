import type { ReactNode } from "react";
import { classes } from "./classes";
import { CopyButton } from "./copy-button";
import { wholeFlags } from "./whole-flags";

/** Wraps, so that no part of a command can hide past the edge. `copy` is the text that its button copies. */
export function CodeBlock({ children, copy, className }: { children: ReactNode; copy?: string; className?: string }) {
  return (
    <div className={classes("flex items-start rounded-xl bg-well", className)}>
      <pre
        dir="ltr"
        className="min-w-0 flex-1 self-center whitespace-pre-wrap px-3 py-2.5 font-mono text-[0.8125rem] leading-normal"
      >
        {wholeFlags(children)}
      </pre>
      {copy !== undefined && <CopyButton text={copy} />}
    </div>
  );
}
