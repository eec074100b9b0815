"use client";

import { useEffect, useState } from "react";
import { Dialog } from "@/components/ui/dialog";

const KEYS = [
  ["j  k", "Next and previous item; Enter opens it"],
  ["a  r", "Go to Approve or Accept, Reject or Send back; Enter presses it"],
  ["e", "Edit the action"],
  ["m", "Write a note"],
  ["s", "Steer the run"],
  ["1 2 3 4", "The tabs of a run"],
  ["u", "Back"],
  ["n h i ,", "Now, History, Insights, Settings"],
  ["?", "This list"],
];

function step(by: number) {
  const items = [...document.querySelectorAll<HTMLElement>("main [data-item]")].filter(
    (item) => item.offsetParent && !item.closest("details:not([open])"),
  );
  items[Math.max(0, items.indexOf(document.activeElement as HTMLElement) + by)]?.focus();
}

/** `data-shortcut="k"` is pressed by that key. `data-focus-key="k"` is only focused, so a stray key decides nothing. */
function press(key: string): boolean {
  const named = JSON.stringify(key);
  const focused = document.querySelector<HTMLElement>(`[data-focus-key=${named}]`);
  const pressed = document.querySelector<HTMLElement>(`[data-shortcut=${named}]`);
  focused?.focus();
  pressed?.click();
  return Boolean(focused ?? pressed);
}

export function Shortcuts() {
  const [open, setOpen] = useState(false);
  useEffect(() => {
    function onKey(event: KeyboardEvent) {
      const typing = event.target instanceof Element && event.target.closest("input, textarea, select");
      if (typing || event.metaKey || event.ctrlKey || event.altKey || document.querySelector("dialog[open]")) return;
      if (event.key === "?") setOpen(true);
      else if (event.key === "j" || event.key === "k") step(event.key === "j" ? 1 : -1);
      else if (press(event.key)) event.preventDefault();
    }
    document.addEventListener("keydown", onKey);
    return () => document.removeEventListener("keydown", onKey);
  }, []);
  return (
    <Dialog open={open} onClose={() => setOpen(false)} title="Keyboard shortcuts">
      <dl className="space-y-2">
        {KEYS.map(([keys, does]) => (
          <div key={keys} className="flex gap-4">
            <dt className="w-20 shrink-0 whitespace-pre font-mono font-semibold">{keys}</dt>
            <dd>{does}</dd>
          </div>
        ))}
      </dl>
    </Dialog>
  );
}
