import { ArrowDownRight, ArrowRight, ArrowUpRight, CircleHelp, type LucideIcon, Waves } from "lucide-react";
import { Sentence } from "@/components/agent-text/text";
import { StatusLabel } from "@/components/ui/status-label";
import type { RunLine } from "@/lib/protocol/present/run";
import type { Trend } from "@/lib/protocol/runs";

const ARROWS: Partial<Record<Trend, LucideIcon>> = {
  converging: ArrowDownRight,
  flat: ArrowRight,
  regressing: ArrowUpRight,
  oscillating: Waves,
  unknown: CircleHelp,
};

export function RunLines({ lines }: { lines: RunLine[] }) {
  return lines.map(({ tone, label, text, trend }) => (
    <p key={label + text} className="text-muted text-sm">
      <StatusLabel tone={tone} icon={trend && ARROWS[trend]}>
        {label}
      </StatusLabel>
      {text && " · "}
      <Sentence>{text}</Sentence>
    </p>
  ));
}
