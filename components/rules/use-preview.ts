import { useEffect, useState } from "react";
import { type ApiResult, callApi } from "@/components/ui/call-api";
import type { RuleInput, RulePreview } from "@/lib/protocol/rules";

const TYPING_MS = 350;

/** The latest replay. `current` is false while it is of an earlier draft. */
export function usePreview(rule: RuleInput | null) {
  const [tries, setTries] = useState(0);
  const wanted = JSON.stringify({ rule, tries });
  const [latest, setLatest] = useState<{ of: string; result: ApiResult<RulePreview> } | null>(null);

  useEffect(() => {
    const { rule } = JSON.parse(wanted);
    if (!rule) return;
    let outdated = false;
    const timer = setTimeout(async () => {
      const result = await callApi<RulePreview>("POST", "/api/v1/rules/preview", rule, { readOnly: true });
      if (!outdated) setLatest({ of: wanted, result });
    }, TYPING_MS);
    return () => {
      outdated = true;
      clearTimeout(timer);
    };
  }, [wanted]);

  return { result: rule && latest?.result, current: latest?.of === wanted, retry: () => setTries(tries + 1) };
}
