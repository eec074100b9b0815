import { ArrowDownRight, ArrowRight, ArrowUpRight, CircleHelp, type LucideIcon, Waves } from "lucide-react";
import { Sentence } from "@/components/agent-text/text";
import { StatusLabel } from "@/components/ui/status-label";
import type { RunLine } from "@/lib/present/run";
import type { Trend } from "@/lib/protocol/runs";
import { Until } from "./until";

const ARROWS: Partial<Record<Trend, LucideIcon>> = {
  converging: ArrowDownRight,
  flat: ArrowRight,
  regressing: ArrowUpRight,
  oscillating: Waves,
  unknown: CircleHelp,
};

export function RunLineText({ line: { tone, label, text, trend, until } }: { line: RunLine }) {
  return (
    <>
      <StatusLabel tone={tone} icon={trend && ARROWS[trend]}>
        <Sentence>{label}</Sentence>
        <Until at={until} />
      </StatusLabel>
      {text && " · "}
      <Sentence>{text}</Sentence>
    </>
  );
}

export function RunLines({ lines }: { lines: RunLine[] }) {
  return lines.map((line) => (
    <p key={line.label + line.text} className="text-muted text-sm">
      <RunLineText line={line} />
    </p>
  ));
}
