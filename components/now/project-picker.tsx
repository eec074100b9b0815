"use client";

import { ChevronDown } from "lucide-react";
import { useRouter } from "next/navigation";

export function ProjectPicker({ projects, current }: { projects: string[]; current: string | null }) {
  const router = useRouter();
  if (projects.length < 2) return "All projects";
  return (
    <span className="relative flex min-h-11 items-center gap-1 rounded-lg outline-ask has-focus-visible:outline-2">
      <span aria-hidden className="truncate">
        {current ?? "All projects"}
      </span>
      <ChevronDown aria-hidden className="size-4" />
      <select
        aria-label="Project"
        value={current ?? ""}
        onChange={({ target }) => router.push(target.value ? `/?project=${encodeURIComponent(target.value)}` : "/")}
        className="absolute inset-0 w-full cursor-pointer bg-card text-[1rem] text-ink opacity-0"
      >
        <option value="">All projects</option>
        {projects.map((name) => (
          <option key={name}>{name}</option>
        ))}
      </select>
    </span>
  );
}
