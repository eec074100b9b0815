"use client";

import { useRouter } from "next/navigation";
import { Select } from "@/components/ui/field";
import { useHydrated } from "@/components/ui/use-hydrated";
import type { InsightsQuery } from "@/lib/protocol/insights";

const PERIODS = [1, 7, 30, 90];

export function Filters({ query, projects }: { query: InsightsQuery; projects: string[] }) {
  const router = useRouter();
  const hydrated = useHydrated();
  const show = (change: Partial<InsightsQuery>) => {
    const { days, project } = { ...query, ...change };
    router.push(`/insights?${new URLSearchParams({ days: `${days}`, ...(project && { project }) })}`);
  };
  return (
    <div className="mb-5 grid max-w-md grid-cols-2 gap-2">
      <Select
        label="Period"
        hideLabel
        disabled={!hydrated}
        value={query.days}
        onChange={({ target }) => show({ days: Number(target.value) })}
      >
        {[...new Set([...PERIODS, query.days])].map((days) => (
          <option key={days} value={days}>
            {days === 1 ? "Last 24 hours" : `Last ${days} days`}
          </option>
        ))}
      </Select>
      {projects.length > 1 && (
        <Select
          label="Project"
          hideLabel
          disabled={!hydrated}
          value={query.project ?? ""}
          onChange={({ target }) => show({ project: target.value })}
        >
          <option value="">All projects</option>
          {projects.map((name) => (
            <option key={name}>{name}</option>
          ))}
        </Select>
      )}
    </div>
  );
}
