import { Check, Circle, CircleAlert, CircleDot, type LucideIcon, Minus } from "lucide-react";
import { AgentText } from "@/components/agent-text/text";
import { Evidence } from "@/components/attachments/evidence";
import { Row } from "@/components/ui/card";
import { Fold } from "@/components/ui/fold";
import { Section } from "@/components/ui/section";
import { StatusLabel } from "@/components/ui/status-label";
import { ITEM_LABELS } from "@/lib/present/work-sentences";
import type { ItemState } from "@/lib/protocol/events";
import type { PlanItem, Run } from "@/lib/protocol/runs";
import { plural } from "@/lib/text/format";

const MOST_SHOWN = 200;

/** Done is not green: it is only the agent's word. */
const STYLES: Record<ItemState, { Icon: LucideIcon; icon: string; text?: string }> = {
  blocked: { Icon: CircleAlert, icon: "text-warn", text: "font-semibold" },
  doing: { Icon: CircleDot, icon: "text-ink", text: "font-semibold" },
  todo: { Icon: Circle, icon: "text-edge" },
  done: { Icon: Check, icon: "text-muted", text: "text-muted" },
  dropped: { Icon: Minus, icon: "text-edge", text: "text-muted line-through" },
};

function ItemRow({ item, state, title, note, evidence }: PlanItem) {
  const { Icon, icon, text } = STYLES[state];
  return (
    <Row className="flex gap-2.5 py-2.5 text-sm">
      <Icon role="img" aria-label={ITEM_LABELS[state]} className={`mt-0.5 size-4 ${icon}`} />
      <div className="min-w-0 flex-1 space-y-1">
        <p className={text}>
          <AgentText max={300}>{title ?? item}</AgentText>
        </p>
        {note && (
          <p className="text-muted">
            <AgentText max={600}>{note}</AgentText>
          </p>
        )}
        {evidence.length > 0 && <Evidence entries={evidence} />}
      </div>
    </Row>
  );
}

/** Blocked items come first, and open the list. */
export function Plan({ plan, items }: { plan: Run["plan"]; items: PlanItem[] }) {
  if (!plan) return null;
  const { done, total, blocked } = plan;
  const sorted = items.toSorted((a, b) => Number(b.state === "blocked") - Number(a.state === "blocked"));
  return (
    <Section title="Plan" aside="the agent's own word">
      <Fold
        open={blocked > 0}
        label={`${done} of ${plural(total, "step")} done`}
        aside={blocked > 0 && <StatusLabel tone="warn">{blocked} blocked</StatusLabel>}
      >
        <ul className="divide-y divide-line">
          {sorted.slice(0, MOST_SHOWN).map((item) => (
            <ItemRow key={item.item} {...item} />
          ))}
          {sorted.length > MOST_SHOWN && (
            <Row className="text-muted text-sm">
              The other {sorted.length - MOST_SHOWN} are in the report, under Details.
            </Row>
          )}
        </ul>
      </Fold>
    </Section>
  );
}
