"use client";

import { ErrorText } from "@/components/ui/notice";
import { useWrite } from "@/components/ui/use-write";
import type { NowShows } from "@/lib/protocol/access";

const LABELS: Record<NowShows, string> = { mine: "Mine", all: "All" };

export function MineOrAll({ current }: { current: NowShows }) {
  const { write, busy, error } = useWrite();
  return (
    <div className="max-w-32">
      <fieldset aria-label="Whose work" disabled={busy} className="flex justify-end">
        {(Object.keys(LABELS) as NowShows[]).map((shows) => (
          <button
            key={shows}
            type="button"
            aria-pressed={shows === current}
            onClick={() => write("PATCH", "/api/v1/me/now", { shows })}
            className="group flex min-h-11 min-w-11 cursor-pointer items-center rounded-full"
          >
            <span className="grow border border-line bg-card px-3 py-1.5 text-sm group-first:rounded-l-full group-last:rounded-r-full group-aria-pressed:border-ink group-aria-pressed:bg-ink group-aria-pressed:text-page">
              {LABELS[shows]}
            </span>
          </button>
        ))}
      </fieldset>
      <ErrorText>{error}</ErrorText>
    </div>
  );
}
