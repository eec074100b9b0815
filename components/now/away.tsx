"use client";

import { SlidersHorizontal } from "lucide-react";
import { useState } from "react";
import { Button } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { Select } from "@/components/ui/field";
import { ErrorText } from "@/components/ui/notice";
import { Switch } from "@/components/ui/switch";
import { useWrite } from "@/components/ui/use-write";
import { awaySummary, hostName, hostState } from "@/lib/present/away";
import type { Host, HostChange } from "@/lib/protocol/hosts";
import { formatDuration } from "@/lib/text/format";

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

/** One switch for all of `hosts`, which moves only once the server has the change. `others` are changed one by one. */
export function AwaySwitch({ hosts, others, canAct }: { hosts: Host[]; others: Host[]; canAct: boolean }) {
  const { write, busy, error } = useWrite();
  const [open, setOpen] = useState(false);
  const awayCount = hosts.filter((host) => host.away).length;
  const away = awayCount === hosts.length;
  return (
    <>
      <div className="ml-auto flex shrink-0 items-center">
        {hosts.length > 0 && (
          <div className={away ? "text-ask" : undefined}>
            <Switch
              compact
              label={awayCount === 0 || away ? "Away" : `Away on ${awayCount}`}
              checked={away}
              disabled={busy || !canAct}
              onChange={() => write("PATCH", "/api/v1/hosts", { away: !away })}
            />
          </div>
        )}
        <Button variant="quiet" aria-label="Away, by machine" className="-mr-3" onClick={() => setOpen(true)}>
          <SlidersHorizontal aria-hidden className="size-4" />
        </Button>
      </div>
      <div className="basis-full pb-2 empty:hidden">
        <ErrorText>{error}</ErrorText>
      </div>
      <Dialog open={open} onClose={() => setOpen(false)} title="Away, by machine">
        {hosts.length > 1 && <p className="font-semibold">{awaySummary(hosts)}</p>}
        <p className="text-muted text-sm">
          While a machine is away, its agents wait for your answer here, also when a turn ends. At the desk, no terminal
          is held up. Away never approves anything.
        </p>
        {hosts.map((host) => (
          <HostSettings key={host.id} host={host} name={hostName(host, hosts)} canAct={canAct} />
        ))}
        {others.length > 0 && <h3 className="pt-2 font-semibold">Other people's machines</h3>}
        {others.map((host) => (
          <HostSettings
            key={host.id}
            host={host}
            name={`${hostName(host, others)} · ${host.owner?.name}`}
            canAct={canAct}
          />
        ))}
      </Dialog>
    </>
  );
}
