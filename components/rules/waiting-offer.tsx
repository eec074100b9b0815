import { Card } from "@/components/ui/card";
import { Switch } from "@/components/ui/switch";
import type { RulePreview } from "@/lib/protocol/rules";
import { plural } from "@/lib/text/format";
import { groupBy } from "@/lib/values/group-by";
import { ActionCounts } from "./replay";

interface Props {
  waiting: RulePreview["waiting"];
  verb: "approve" | "reject";
  checked: boolean;
  onChange: (checked: boolean) => void;
}

/** Offers to answer the pending requests that a rule matches, and shows every action among them. */
export function WaitingOffer({ waiting, verb, checked, onChange }: Props) {
  if (waiting.length === 0) return null;
  const actions = [...groupBy(waiting, ({ action }) => action)].map(([action, { length }]) => ({
    action,
    count: length,
  }));
  return (
    <Card className="mt-3 space-y-1 pt-2">
      <Switch
        label={`Also ${verb} ${plural(waiting.length, "request that waits", "requests that wait")}`}
        checked={checked}
        onChange={({ target }) => onChange(target.checked)}
      />
      <ActionCounts actions={actions} />
    </Card>
  );
}
