"use client";

import { SlidersHorizontal } from "lucide-react";
import { useState } from "react";
import { Button } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { Select } from "@/components/ui/field";
import { ErrorText } from "@/components/ui/notice";
import { Switch } from "@/components/ui/switch";
import { useWrite } from "@/components/ui/use-write";
import type { Host, HostChange } from "@/lib/protocol/hosts";
import { awaySummary, hostName, hostState } from "@/lib/protocol/present/away";
import { formatDuration } from "@/lib/protocol/text";

const AFTER_MINUTES = [0, 5, 15, 30, 60];

function HostSettings({ host, name, canAct }: { host: Host; name: string; canAct: boolean }) {
  const { write, busy, error } = useWrite();
  const change = (body: HostChange) => write("PATCH", `/api/v1/hosts/${host.id}`, body);
  const after = host.awayAfterMinutes ?? 0;
  return (
    <fieldset disabled={busy || !canAct} aria-label={name} className="min-w-0 space-y-2 border-line border-t pt-3">
      <Switch label={name} hint={hostState(host)} checked={host.away} onChange={() => change({ away: !host.away })} />
      <Select
        label="Go away by itself"
        hideLabel
        value={after}
        onChange={({ target }) => change({ awayAfterMinutes: Number(target.value) })}
      >
        {[...new Set([...AFTER_MINUTES, after])]
          .sort((a, b) => a - b)
          .map((minutes) => (
            <option key={minutes} value={minutes}>
              {minutes ? `Away after ${formatDuration(minutes * 60_000)} with no prompt` : "Away only by the switch"}
            </option>
          ))}
      </Select>
      <ErrorText>{error}</ErrorText>
    </fieldset>
  );
}

/** One switch for every host. It moves only once the server has the change. */
export function AwaySwitch({ hosts, canAct }: { hosts: Host[]; canAct: boolean }) {
  const { write, busy, error } = useWrite();
  const [open, setOpen] = useState(false);
  const away = hosts.every((host) => host.away);
  return (
    <div className="-mt-2 mb-5 space-y-2">
      <div className={`flex items-center gap-1 rounded-2xl py-1 pr-1 pl-4 ${away ? "bg-ask-soft" : "bg-well"}`}>
        <div className="min-w-0 flex-1">
          <Switch
            label="Away"
            hint={<span className="block truncate text-xs">{awaySummary(hosts)}</span>}
            checked={away}
            disabled={busy || !canAct}
            onChange={() => write("PATCH", "/api/v1/hosts", { away: !away })}
          />
        </div>
        <Button variant="quiet" aria-label="Away, by machine" onClick={() => setOpen(true)}>
          <SlidersHorizontal aria-hidden className="size-4" />
        </Button>
      </div>
      <ErrorText>{error}</ErrorText>
      <Dialog open={open} onClose={() => setOpen(false)} title="Away, by machine">
        <p className="text-muted text-sm">
          While a machine is away, its agents wait for your answer here, also when a turn ends. At the desk, no terminal
          is held up. Away never approves anything.
        </p>
        {hosts.map((host) => (
          <HostSettings key={host.id} host={host} name={hostName(host, hosts)} canAct={canAct} />
        ))}
      </Dialog>
    </div>
  );
}
